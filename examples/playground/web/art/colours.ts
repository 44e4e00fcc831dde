const palette = ["#ff8c42", "#4da3ff", "#c58bff", "#ffd23f", "#ff5d7a", "#22d3c5", "#9be15d", "#ff9fe0"];

/** Returns a player's colour, which is the same on every page. */
export function colourOf(player = 0): string {
  return palette[(player + palette.length - 1) % palette.length] ?? "white";
}
