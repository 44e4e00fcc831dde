import { type Connection, open, type Transport } from "./connection.js";
import type { Core } from "./core.js";
import { Disconnect, DunlinError, HTTPError, Refusal, report } from "./errors.js";
import { checkPrivate, type JoinRequest, parseURL, requestTicket, type Ticket } from "./join.js";
import type { Tab } from "./tab.js";
import { sleep, within } from "./time.js";
import type { Attempt } from "./verbs.js";

// Times, in milliseconds.
const pollEvery = 20;
/** If a page has not updated for this long, the session exchanges its packets, or updates it if it is hidden. */
const quietAfter = 80;
/** A page that is not hidden is updated after this long, or its events would pile up. */
const idleAfter = 2000;
/** A page that has never updated may still be setting up its callbacks, so it is left for this long. */
const setupTime = 10_000;

const page = (globalThis as { document?: Document }).document;

/** Where and how a session connects. */
export interface Route {
  url: URL;
  request: JoinRequest;
  transports: Transport[];
  insecure: boolean;
}

/**
 * A player's stay in a room. It makes the core's connections, and keeps the core running when
 * the page does not. The core decides when and where to resume.
 */
export class Session {
  ended: Disconnect | undefined;
  /** The server has not been heard for a while. */
  resuming = false;
  /** It was an earlier page's. */
  reloaded = false;
  connection!: Connection;
  ticket!: Ticket;
  readonly endListeners = new Set<(why: Disconnect) => void>();

  readonly #core: Core;
  readonly #route: Route;
  readonly #tab: Tab | undefined;
  readonly #stop = new AbortController();
  #timer: ReturnType<typeof setInterval> | undefined;
  #firstRoom = "";
  #joined = false;
  #heard = false;
  #updated = false;
  /** When the page last called update. */
  #updatedAt = 0;
  /** When the core last ran, for the page or for this session. */
  #steppedAt = 0;
  #closing: Promise<void> | undefined;

  constructor(core: Core, route: Route, tab: Tab | undefined) {
    this.#core = core;
    this.#tab = tab;
    this.#route = route;
    core.onAttempt((attempt) => void this.#resume(attempt).catch(report));
  }

  /** Resolves once the player has joined. */
  async join(signal: AbortSignal): Promise<void> {
    if (!(await this.#takeOver(signal))) await this.#connectFirst(this.#route.request, signal);
    if (!this.reloaded) this.#firstRoom = this.ticket.room;
    this.#tab?.settle();
    page?.defaultView?.addEventListener("pagehide", this.#unload, { signal: this.#stop.signal });
    page?.addEventListener("freeze", this.#drop, { signal: this.#stop.signal });
    this.#timer = setInterval(this.#tend, pollEvery);
    for (this.#step("exchange"); !this.#joined; this.#step("exchange")) {
      if (signal.aborted) this.#end(new Disconnect("unavailable", "the server did not let the player in in time"));
      if (this.ended) throw this.ended;
      await sleep(pollEvery / 4);
    }
    this.#updatedAt = performance.now();
  }

  /** Asks for the session of the tab's last page, and reports whether it has connected. The server may begin a new one instead. */
  async #takeOver(signal: AbortSignal): Promise<boolean> {
    const tab = this.#tab;
    if (!tab?.earlier) return false;
    const { room, firstRoom, session, sent, leave, sameToken } = tab.earlier;
    const join = leave || sameToken ? undefined : this.#route.request;
    const putBack = () => tab.putBack();
    page?.defaultView?.addEventListener("pagehide", putBack);
    try {
      await this.#connectFirst({ ...this.#resumption(room, session), reloaded: true, leave, join, firstRoom }, signal);
      this.reloaded = this.ticket.session === session;
      this.#firstRoom = firstRoom;
      if (this.reloaded) this.#core.follow(sent);
      return true;
    } catch (error) {
      if (error instanceof Refusal) tab.settle();
      else if (!(error instanceof Disconnect) || error.reason !== "unavailable") throw error;
      return false;
    } finally {
      page?.defaultView?.removeEventListener("pagehide", putBack);
    }
  }

  /** Returns the request that resumes a session. */
  #resumption(room: string, session: string): JoinRequest {
    const { version, game, gameVersion, reloadGrace } = this.#route.request;
    return { version, game, gameVersion, reloadGrace, room, session };
  }

  /** Tries for as long as the core says to. */
  async #connectFirst(request: JoinRequest, signal: AbortSignal): Promise<void> {
    const { url, transports } = this.#route;
    for (const began = performance.now(); ; ) {
      try {
        const ticket = await requestTicket(url, request, signal);
        return this.#attach(url.href, await open(ticket, transports, signal), ticket);
      } catch (error) {
        if (signal.aborted || !(error instanceof Disconnect) || error.reason !== "unavailable") throw error;
        const pause = this.#core.joinFailed(performance.now() - began, error instanceof HTTPError ? error.status : 0);
        if (pause === 0) throw error;
        await sleep(pause, signal);
      }
    }
  }

  update(): void {
    if (this.ended) return;
    this.#updated = true;
    this.#updatedAt = performance.now();
    this.#step("update");
  }

  /** Leaves once the server has answered its goodbye, or the core has waited long enough. */
  close(): Promise<void> {
    this.#closing ??= this.#part();
    return this.#closing;
  }

  async #part(): Promise<void> {
    await Promise.resolve(); // this may be a callback, in the middle of an update
    if (!this.ended) this.#tell(() => this.#core.part());
    while (this.#step("exchange") && !this.#core.parted()) await sleep(pollEvery / 4);
    const problem = this.#leave();
    if (problem) throw problem;
  }

  /** Hangs up as the page goes. It cannot tell a reload from the closing of its tab, so it says no goodbye. */
  readonly #unload = (): void => {
    const { room, session, grace } = this.ticket;
    try {
      if (!this.#closing && grace > 0) this.#tab?.keep({ room, firstRoom: this.#firstRoom, session, sent: this.#core.unload() });
    } finally {
      this.#leave();
    }
  };

  /** Leaves at once. It returns an error if something that was sent may not have arrived. */
  #leave(): DunlinError | undefined {
    try {
      this.#core.close();
      return undefined;
    } catch (error) {
      return error instanceof DunlinError ? error : undefined; // a crash is reported as the end of the session instead
    } finally {
      this.#end(new Disconnect("closed", "the client is closed"));
    }
  }

  /** Closes the connection as a lost one. Chromium would close a frozen page's WebTransport as if the player had left. */
  readonly #drop = (): void => {
    this.#detach(false);
    this.#core.dropped();
  };

  /** Runs on a timer, and for each packet, since a hidden page's timers hardly run. */
  readonly #tend = (): void => {
    const now = performance.now();
    if (!this.#joined || now - this.#updatedAt < quietAfter || now - this.#steppedAt < pollEvery / 2) return;
    const patience = !this.#updated ? setupTime : page?.hidden ? quietAfter : idleAfter;
    this.#step(now - this.#updatedAt < patience ? "exchange" : "idle");
  };

  /** Reports whether the session goes on. */
  #step(verb: "update" | "idle" | "exchange"): boolean {
    if (this.ended) return false;
    this.#steppedAt = performance.now();
    try {
      const contact = this.#core[verb]();
      this.#joined = contact.joined;
      this.#heard = contact.heard;
      this.resuming = contact.resuming;
    } catch (error) {
      if (!(error instanceof Disconnect)) throw error;
      // Only an update shows the last state and runs the last events, such as why the game is over.
      if (verb === "exchange" && this.#updated) return this.#step("idle");
      this.#end(error);
      return false;
    }
    return true;
  }

  #attach(url: string, connection: Connection, ticket: Ticket): void {
    const core = this.#core;
    try {
      core.connect(url, ticket, connection.transport === "websocket");
    } catch (error) {
      connection.close(false);
      throw error;
    }
    this.#detach(false);
    this.connection = connection;
    this.ticket = ticket;
    core.transmit = (payload) => {
      connection.send(payload);
    };
    connection.onPayload = (payload) => {
      this.#tell(() => core.receive(payload));
    };
    connection.onEnd = () => {
      this.#tell(() => core.dropped());
    };
  }

  /** Gives the core news of its connection. If the core has stopped, the session ends. */
  #tell(call: () => void): void {
    try {
      call();
    } catch (error) {
      if (!(error instanceof Disconnect)) throw error;
      this.#end(error);
    }
    this.#tend();
  }

  #detach(leaving: boolean): void {
    const old = this.connection as Connection | undefined;
    if (!old) return;
    old.onPayload = old.onEnd = undefined;
    old.close(leaving);
  }

  /** Makes one attempt that the core has asked for, and tells it how that went. */
  async #resume({ url, room, session, onward, timeout }: Attempt): Promise<void> {
    await Promise.resolve(); // the core asks in the middle of a call
    const { transports, insecure } = this.#route;
    try {
      const parsed = parseURL(url);
      if (!insecure) checkPrivate(parsed);
      await within(timeout, this.#stop.signal, async (signal) => {
        const ticket = await requestTicket(parsed, { ...this.#resumption(room, session), onward: onward || undefined }, signal);
        // A transport that opened and then carried nothing goes last.
        const silent = this.#heard ? undefined : this.connection.transport;
        const choices = [...transports].sort((a, b) => Number(a === silent) - Number(b === silent));
        this.#attach(url, await open(ticket, choices, signal), ticket);
      });
    } catch (error) {
      const refusal = error instanceof Refusal ? error : undefined;
      this.#tell(() => this.#core.attemptFailed(refusal?.reason ?? "", refusal?.message ?? "", refusal?.undelivered ?? false));
    }
    this.#step("exchange");
  }

  #end(why: Disconnect): void {
    if (this.ended) return;
    this.ended = why;
    this.resuming = false;
    clearInterval(this.#timer);
    this.#stop.abort();
    this.#detach(true);
    for (const listener of this.endListeners) {
      try {
        listener(why);
      } catch (error) {
        report(error);
      }
    }
  }
}
