import { Callbacks, type Unsubscribe } from "./callbacks.js";
import { Catalog } from "./catalog.js";
import { type Transport, transports } from "./connection.js";
import { Core } from "./core.js";
import { type Disconnect, DunlinError } from "./errors.js";
import type { EntityType, Game } from "./game.js";
import { checkPrivate, fromBase64, type JoinRequest, parseURL } from "./join.js";
import { type CoreSource, load } from "./load.js";
import { Reader } from "./reader.js";
import { Session } from "./session.js";
import { Tab } from "./tab.js";
import { within } from "./time.js";
import type { Stats } from "./verbs.js";
import { type ViewPool, Views } from "./views.js";

/** Delay and loss to add to the real network, for trying a game out. What is left out is 0. */
export interface Network {
  /** Milliseconds added to the round trip, up to 2000. */
  rtt?: number;
  /** The most milliseconds by which a packet is early or late, up to 1000. */
  jitter?: number;
  /** The share of packets lost each way: 5% is 0.05. */
  loss?: number;
}

declare global {
  /** The default of the option simulate. dunlin dev sets it. */
  var dunlinNetwork: Network | undefined;
}

/** How a client joins. */
export interface Options {
  /** The player's name, of up to 64 characters. */
  name?: string | undefined;
  /** The room to join, which the server makes if it has none. */
  room?: string | undefined;
  /** Joins any room that has space and these properties, in place of a named one. */
  anyRoom?: Record<string, string> | undefined;
  /** What the server's admission hook is given. */
  token?: string | undefined;
  /** The only transport to use. By default it is WebTransport, or else WebSocket. */
  transport?: Transport | undefined;
  simulate?: Network | undefined;
  /**
   * Milliseconds for which the player stays after the page has gone, so that a reload resumes as
   * them: 10000 by default, and never more than the server's Grace. At 0 they leave at once.
   */
  reloadGrace?: number | undefined;
  /** Allows a plain http URL on another machine. Whoever can read that exchange can take the session. */
  insecure?: boolean | undefined;
  /** The core, if it is not where game.ts expects it. */
  wasm?: CoreSource | undefined;
  /** Gives up the join. Afterwards it has no effect. */
  signal?: AbortSignal | undefined;
}

const joinTimeout = 30_000;
/** The most that a request can say. */
const maxReloadGrace = 2 ** 32 - 1;

/**
 * Joins the game at a URL, and resolves once the player has joined. It rejects with a Disconnect
 * if the server refuses, or after 30 seconds. Callbacks first run in update, so those that are
 * set up next miss nothing. A page that has been reloaded resumes as the player that it was, if it
 * gives the same name and room, and has the same token or is admitted as the same account.
 */
export async function connect(url: string | URL, game: Game, options: Options = {}): Promise<Client> {
  if (typeof (game as Partial<Game> | undefined)?.declared !== "string") {
    throw new DunlinError("invalid", "connect needs the game that a generated game.ts exports");
  }
  const { name, room, anyRoom, token, insecure = false, reloadGrace = 10_000 } = options;
  if (!(reloadGrace >= 0)) throw new DunlinError("invalid", "the option reloadGrace must be 0 or more milliseconds");
  const route = { url: parseURL(url), transports: transports(options.transport), insecure };
  if (!insecure) checkPrivate(route.url);
  const core = await Core.start(await load(options.wasm ?? game.core));
  const version = core.declare(fromBase64(game.declared));
  const request: JoinRequest = { version, gameVersion: game.version, game: game.name, name, room, token };
  if (anyRoom) Object.assign(request, { any: true, match: anyRoom });

  const tab = Tab.open(route.url, [name, room, anyRoom], token ?? "", Math.min(Math.ceil(reloadGrace), maxReloadGrace));
  const session = new Session(core, { ...route, request: { ...request, reloadGrace: tab?.grace } }, tab);
  const client = new Client(core, new Catalog(game), session);
  try {
    client.setNetwork(options.simulate ?? globalThis.dunlinNetwork ?? {});
    await within(joinTimeout, options.signal, (signal) => session.join(signal));
  } catch (error) {
    tab?.putBack();
    options.signal?.throwIfAborted();
    throw error;
  }
  client.watch();
  return client;
}

/** A player in a room. As a Reader, it gives what to draw now. */
export class Client extends Callbacks {
  /** Reads the newest state known, never a smoothed one, as a Step does in Go. */
  readonly newest: Reader;
  /** Reads as newest does, except that a predicted pawn is as its owner last sent it. */
  readonly confirmed: Pick<Reader, "get" | "all">;
  readonly #confirmed: Reader;
  readonly #session: Session;
  #room = "";
  #network = { rtt: 0, jitter: 0, loss: 0 };

  /** @internal */
  constructor(core: Core, catalog: Catalog, session: Session) {
    super(core, catalog, "drawn");
    this.#confirmed = new Reader(core, catalog, "confirmed");
    this.newest = new Reader(core, catalog, "newest");
    this.confirmed = this.#confirmed;
    this.#session = session;
    session.endListeners.add((why) => this.questions.abandon(why));
  }

  /** @internal Makes the readers drop their object for each entity that goes, and follows the player's room. */
  watch(): void {
    this.#room = this.#session.ticket.room;
    this.core.onTransfer((room) => (this.#room = room));
    const readers = [this, this.newest, this.#confirmed];
    for (const type of this.catalog.game.entities.keys()) {
      this.core.onGone(type, (id) => {
        for (const reader of readers) reader.forget(type, id);
      });
    }
  }

  /** The name of the room that this client is in. */
  get room(): string {
    return this.#room;
  }

  /** The transport in use, which may change when the client resumes. */
  get transport(): Transport {
    return this.#session.connection.transport;
  }

  /** Whether the client has lost the server, and is trying to get back. */
  get resuming(): boolean {
    return this.#session.resuming;
  }

  /** Whether this page has resumed as the last one's player, who may already own entities. */
  get reloaded(): boolean {
    return this.#session.reloaded;
  }

  /** Why the session has ended, or undefined while it lasts. */
  get ended(): Disconnect | undefined {
    return this.#session.ended;
  }

  /** What is being added to the real network. */
  get network(): Readonly<Required<Network>> {
    return this.#network;
  }

  /**
   * Runs one frame: it reads what has arrived, runs the ticks that are due, moves what is drawn,
   * calls the callbacks and sends. Once the session has ended it does nothing, and the entities
   * stay as they were. A page that stops calling it, as a hidden one does, is updated on empty input.
   */
  update(): void {
    this.#session.update();
  }

  /**
   * Leaves the room. It first waits up to five seconds for the server to take this client's last
   * events and state, and rejects with the code "undelivered" if it cannot tell that it did.
   */
  close(): Promise<void> {
    return this.#session.close();
  }

  /** Calls f when the session ends, for whatever reason, or at once if it has. */
  onDisconnect(f: (why: Disconnect) => void): Unsubscribe {
    const { endListeners, ended } = this.#session;
    if (ended) f(ended);
    else endListeners.add(f);
    return () => void endListeners.delete(f);
  }

  /**
   * Calls f when the rules have moved the player to a room, which `room` and `player` now tell of.
   * All the last room's entities have gone, and the new one's are yet to come.
   */
  onTransfer(f: (room: string) => void): Unsubscribe {
    const listener = this.core.onTransfer(f);
    return () => this.core.stopListening(listener);
  }

  /** Gives a view to each entity of a type, now and later. The views of those that go are released before new ones are made. */
  views<T, V>(type: EntityType<T>, pool: ViewPool<T, V>): Views<T, V> {
    return new Views(this, type, pool, (warning) => {
      this.core.warn(warning);
    });
  }

  /** Sets how many milliseconds a correction takes to slide in, and the distance past which it snaps. 0 always snaps. */
  setSmoothing(span = 200, snap = 5): void {
    this.core.setSmoothing(span, snap);
  }

  /** Replaces the simulated network. */
  setNetwork({ rtt = 0, jitter = 0, loss = 0 }: Network): void {
    this.core.setNetwork(rtt, jitter, loss);
    this.#network = { rtt, jitter, loss };
  }

  stats(): Stats {
    return this.core.stats();
  }
}
