import { element } from "./dom.js";

const query = new URLSearchParams(location.search);

/** The name to join with. It is kept in the history's state, since a reload resumes only under the same one. */
export const firstName = (history.state as string | null) ?? (query.get("name") || `Guest ${Math.floor(10 + 90 * Math.random())}`);
history.replaceState(firstName, "");

/** What the page's address asks for, as in ?name=Ann&room=ours&quality=low. */
export const asked = {
  name: query.get("name") || firstName,
  room: query.get("room") ?? undefined,
  fine: query.get("quality") !== "low",
};

function addressWith(key: string, value: string): string {
  const changed = new URLSearchParams(location.search);
  if (value) changed.set(key, value);
  else changed.delete(key);
  return `?${changed.toString()}`;
}

/** Changes the page's address without leaving the page, for the next time that it loads. */
export function remember(key: string, value: string): void {
  history.replaceState(firstName, "", addressWith(key, value));
  linkQuality();
}

function linkQuality(): void {
  const quality = element("#quality", HTMLAnchorElement);
  quality.href = addressWith("quality", asked.fine ? "low" : "");
  quality.textContent = asked.fine ? "Slow? Draw less" : "Draw it all";
}

/** Sets up the links that join again in another way. */
export function wireAddress(): void {
  linkQuality();

  // In a window, since a tab would hide this one.
  const second = element("#second", HTMLAnchorElement);
  second.href = addressWith("name", "");
  second.addEventListener("click", (event) => {
    event.preventDefault();
    second.blur();
    open(second.href, "_blank", `noopener,width=${screen.width / 2},height=${0.7 * screen.height},left=${screen.width / 2}`);
  });
}
