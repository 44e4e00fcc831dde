import { Disconnect, type Client } from "@dunlin-net/web";
import { element } from "./dom.js";

const box = element("#status", HTMLElement);
const heading = element("#status strong", HTMLElement);
const detail = element("#status span", HTMLElement);
const rejoin = element("#status button", HTMLButtonElement);
rejoin.addEventListener("click", () => location.reload());

const headings: Partial<Record<Disconnect["reason"], string>> = {
  kicked: "The server removed you",
  stopped: "The server has stopped",
  "timed-out": "The connection was lost",
  expired: "You were away too long",
  full: "The room is full",
  outdated: "The game has been updated",
  unavailable: "The server cannot be reached",
};

/** Says what the player is waiting for, if anything. */
export function showStatus(client: Client): void {
  if (client.resuming) show("Reconnecting…", "The server is keeping your place.");
  else if (!client.playerEntity()) show("Loading the scene…", "");
  else box.hidden = true;
}

/** Says why the game has ended, or could not start. The first cause stays. */
export function showEnd(cause: unknown): void {
  if (!rejoin.hidden) return;
  const title = cause instanceof Disconnect ? (headings[cause.reason] ?? "Disconnected") : "The playground cannot run";
  show(title, cause instanceof Error ? cause.message : String(cause));
  rejoin.hidden = false;
}

function show(title: string, words: string): void {
  box.hidden = false;
  if (heading.textContent === title) return; // or a screen reader would repeat it on every frame
  heading.textContent = title;
  detail.textContent = words;
}
