import { toServer, type Client, type PlayerID } from "@dunlin-net/web";
import { Profile, Rename } from "../gen/game.js";
import { asked, firstName, remember } from "./address.js";
import { blur, element } from "./dom.js";

/** Returns what a player is called now, or undefined if they have left. */
export function nameOf(client: Client, player: PlayerID): string | undefined {
  const profile = [...client.all(Profile).values()].find((each) => each.player === player);
  return profile?.name || client.players().find(({ id }) => id === player)?.name;
}

/** Sets up the form that renames the player, who keeps their body and their score. */
export function wireRename(client: Client): void {
  const input = element("#rename input", HTMLInputElement);
  input.value = asked.name;
  input.disabled = false;
  if (asked.name !== firstName) client.send(Rename, toServer, { name: asked.name }); // a reload may have come too late to resume
  element("#rename", HTMLFormElement).addEventListener("submit", (event) => {
    event.preventDefault();
    const name = input.value.trim();
    if (!name || client.ended) return;
    client.send(Rename, toServer, { name });
    remember("name", name);
    blur();
  });
}
