import { toServer, type Client } from "@dunlin-net/web";
import { Settings } from "../gen/game.js";
import { element } from "./dom.js";

function input(name: string): HTMLInputElement {
  return element(`#settings input[name=${name}]`, HTMLInputElement);
}

/** The panel makes the network worse, and switches off what hides that. */
export class Panel {
  readonly #client: Client;
  readonly #ghost = input("ghost");

  constructor(client: Client) {
    this.#client = client;
    const form = element("#settings", HTMLFormElement);
    form.reset(); // a browser may have kept the last page's

    // It starts as the flags of dunlin dev say, such as --rtt.
    const { rtt = 0, jitter = 0, loss = 0 } = client.network;
    input("rtt").valueAsNumber = rtt;
    input("jitter").valueAsNumber = jitter;
    input("loss").valueAsNumber = loss * 100;
    this.#showNetwork();

    form.addEventListener("input", ({ target }) => {
      if (client.ended || !(target instanceof HTMLInputElement)) return;
      if (target.type === "range") this.#setNetwork();
      else this.#setSwitches();
    });
    // After a click, the keys go back to the game.
    element("#panel", HTMLElement).addEventListener("click", (event) => {
      if (event.detail > 0) setTimeout(() => (document.activeElement as HTMLElement | null)?.blur());
    });
  }

  get ghost(): boolean {
    return this.#ghost.checked;
  }

  toggleMarble(): void {
    input("marble").click();
  }

  #setNetwork(): void {
    this.#client.setNetwork({
      rtt: input("rtt").valueAsNumber,
      jitter: input("jitter").valueAsNumber,
      loss: input("loss").valueAsNumber / 100,
    });
    this.#showNetwork();
  }

  #showNetwork(): void {
    const { rtt = 0, jitter = 0, loss = 0 } = this.#client.network;
    const texts = { rtt: `${rtt} ms`, jitter: `${jitter} ms`, loss: `${Math.round(loss * 100)}%` };
    for (const [name, value] of Object.entries(texts)) element(`[name=${name}Text]`, HTMLOutputElement).value = value;
  }

  // Smoothing is the client's own affair. The rest is the server's to grant.
  #setSwitches(): void {
    this.#client.setSmoothing(input("smooth").checked ? 200 : 0, 5);
    this.#client.send(Settings, toServer, {
      marble: input("marble").checked,
      unpredicted: !input("predict").checked,
      unfair: !input("fair").checked,
    });
  }
}
