import { element } from "./dom.js";

const query = new URLSearchParams(location.search);

/** What the page's address asks for, as in ?name=Ann&room=ours&quality=low. */
export const asked = {
  name: query.get("name") || `Guest ${Math.floor(10 + 90 * Math.random())}`,
  room: query.get("room") ?? undefined,
  fine: query.get("quality") !== "low",
};

function addressWith(key: string, value: string): string {
  const changed = new URLSearchParams(query);
  if (value) changed.set(key, value);
  else changed.delete(key);
  return `?${changed.toString()}`;
}

/** Sets up the form and the links that join again in another way. */
export function wireAddress(): void {
  const name = element("#rename input", HTMLInputElement);
  name.value = asked.name;
  element("#rename", HTMLFormElement).addEventListener("submit", (event) => {
    event.preventDefault();
    location.assign(addressWith("name", name.value.trim()));
  });

  const quality = element("#quality", HTMLAnchorElement);
  quality.href = addressWith("quality", asked.fine ? "low" : "");
  quality.textContent = asked.fine ? "Slow? Draw less" : "Draw it all";

  // In a window, since a tab would hide this one.
  const second = element("#second", HTMLAnchorElement);
  second.href = addressWith("name", "");
  second.addEventListener("click", (event) => {
    event.preventDefault();
    second.blur();
    open(second.href, "_blank", `noopener,width=${screen.width / 2},height=${0.7 * screen.height},left=${screen.width / 2}`);
  });
}
