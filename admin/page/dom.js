// Writes to the page. All that the server says goes in as text, never as markup.

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} kind
 * @returns {T}
 */
export function find(selector, kind) {
  const found = document.querySelector(selector);
  if (!(found instanceof kind)) throw new Error(`the page has no ${selector}`);
  return found;
}

/**
 * Sets an element's text, unless it has that already, so that it can be selected.
 * @param {string | Element} target
 * @param {string} text
 */
export function say(target, text) {
  const element = typeof target === "string" ? find(target, Element) : target;
  if (element.textContent !== text) element.textContent = text;
}

/**
 * @typedef {object} Row
 * @property {string[]} cells
 * @property {(string | false | undefined)[]} [classes]
 * @property {string} [color]
 * @property {number} [share] of its width that a bar takes
 * @property {string} [title]
 * @property {() => void} [pick]
 */

/**
 * Brings a section's table up to date. It keeps the elements, for the sake of focus and clicks.
 * @param {string} section
 * @param {Row[]} rows
 */
export function fill(section, rows) {
  const body = find(`${section} tbody`, HTMLTableSectionElement);
  while (body.rows.length > rows.length) body.deleteRow(-1);
  rows.forEach(({ cells, classes = [], color = "", share = 0, title, pick }, i) => {
    const row = body.rows[i] ?? body.insertRow();
    cells.forEach((text, j) => say(row.cells[j] ?? row.insertCell(), text));
    row.className = classes.filter(Boolean).join(" ");
    row.title = title ?? "";
    row.style.setProperty("--color", color);
    row.style.setProperty("--share", `${100 * share}%`);
    row.onclick = pick ?? null;
    row.onkeydown = (event) => {
      if (event.key === "Enter") pick?.();
    };
    if (pick) row.tabIndex = 0;
    else row.removeAttribute("tabindex");
  });
}

/**
 * Gives a menu its options, each a value and a label, and chooses one.
 * @param {HTMLSelectElement} menu
 * @param {[string, string][]} options
 * @param {string} chosen
 */
export function offer(menu, options, chosen) {
  // Changing an open menu would close it.
  if (menu.length !== options.length || options.some(([value], i) => menu.options[i]?.value !== value)) {
    menu.replaceChildren(...options.map(([value, label]) => new Option(label, value)));
  }
  if (menu.value !== chosen) menu.value = chosen;
}

export const grey = "#8795a8";
const palette = ["#5fb3f9", "#f6b35a", "#5fd3a6", "#f2788f", "#b79bf8", "#e3dd6b", "#5ed6e3", "#f29bdc", "#a5cf72", "#d9a184"];

/** @param {number} n */
export function color(n) {
  return palette[n % palette.length] ?? grey;
}

/**
 * @param {number} value
 * @param {number} [digits] after the point
 */
export function figure(value, digits = 0) {
  return value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits, signDisplay: "negative" });
}
