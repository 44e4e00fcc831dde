import { Player, toAll, type Client } from "@dunlin-net/web";
import { colourOf } from "../art/colours.js";
import { Chat } from "../gen/game.js";
import { blur, element, text } from "./dom.js";

const maxLines = 30;

/** Shows chat and news of the room, and sends what the player types. */
export function wireChat(client: Client): void {
  const lines = element("#lines", HTMLElement);
  const input = element("#say input", HTMLInputElement);

  function add(line: HTMLElement): void {
    lines.append(line);
    if (lines.childElementCount > maxLines) lines.firstElementChild?.remove();
  }
  function report(news: string): void {
    add(text("li", news, "news"));
  }

  // The server fills in who sent an event, so nobody can speak as another.
  client.on(Chat, (chat, { player }) => {
    const name = client.players().find(({ id }) => id === player)?.name ?? "Someone who left";
    const line = text("li", chat.text);
    line.prepend(text("b", name, "", colourOf(player)), " ");
    add(line);
  });
  client.onSpawn(Player, (_, { id, name }) => id > client.player && report(`${name} joined.`));
  client.onDestroy(Player, (_, { name }) => report(`${name} left.`));
  client.onScene((scene) => report(`This is the ${scene}. Reach the chest!`));
  client.onRefusal((_, reason) => report(`The server refused: ${reason}`));
  client.onRestore(() => report("The room was restored from a checkpoint."));

  element("#say", HTMLFormElement).addEventListener("submit", (event) => {
    event.preventDefault();
    if (input.value.trim() && !client.ended) client.send(Chat, toAll, { text: input.value });
    input.value = "";
    input.blur();
  });
  addEventListener("keydown", (event) => {
    if (event.key === "Escape") blur();
    if (event.key === "Enter" && document.activeElement === document.body) {
      event.preventDefault();
      input.focus();
    }
  });
}
