/** Returns the page's element that a selector matches, which must be of the given kind. */
export function element<T extends Element>(selector: string, kind: new () => T): T {
  const found = document.querySelector(selector);
  if (!(found instanceof kind)) throw new Error(`The page has no ${kind.name} at ${selector}.`);
  return found;
}

/** Makes an element that holds text. All that players write is shown this way, so it can never be markup. */
export function text(tag: string, content: string, className = "", colour = ""): HTMLElement {
  const made = Object.assign(document.createElement(tag), { textContent: content, className });
  made.style.setProperty("--colour", colour);
  return made;
}

export function isTyping(): boolean {
  return document.activeElement instanceof HTMLInputElement && document.activeElement.type === "text";
}

/** Takes the keyboard from whatever has it, and so gives it back to the game. */
export function blur(): void {
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
}
