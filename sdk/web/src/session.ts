import { type Connection, open, type Transport } from "./connection.js";
import type { Core } from "./core.js";
import { Disconnect, messageOf, report } from "./errors.js";
import { checkPrivate, type JoinRequest, parseURL, requestTicket, type Ticket } from "./join.js";

// Times, in milliseconds.
const pollEvery = 20;
/** A page that has not updated for this long has its packets exchanged for it, or if hidden, is updated. */
const quietAfter = 80;
/** One that is not hidden is updated for it after this long, or events would pile up. */
const idleAfter = 2000;
/** And one that has never updated, and so may still be setting up its callbacks, after this long. */
const setupTime = 10_000;
/** A try at resuming has this long, and a second more for each round in which no server answers. */
const firstTry = 2000;
const longestTry = 10_000;
const maxBackoff = 1000;
const maxLinger = 1000;

const page = (globalThis as { document?: Document }).document;

const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

/** Where and how a session connects. */
export interface Route {
  url: URL;
  request: JoinRequest;
  transports: Transport[];
  insecure: boolean;
}

/** A player's stay in a room: it keeps the core connected, and running when the page is not. */
export class Session {
  ended: Disconnect | undefined;
  /** The server has not been heard for a while. */
  resuming = false;
  connection!: Connection;
  ticket!: Ticket;
  readonly endListeners = new Set<(why: Disconnect) => void>();

  readonly #core: Core;
  readonly #route: Route;
  readonly #stop = new AbortController();
  #timer: ReturnType<typeof setInterval> | undefined;
  /** Of the server that last gave a ticket. */
  #lastURL: string;
  #joined = false;
  #heard = false;
  #lost = false;
  #reconnecting = false;
  #updated = false;
  #updatedAt = 0; // by the page
  #steppedAt = 0; // by anyone
  #closing: Promise<void> | undefined;

  constructor(core: Core, route: Route) {
    this.#core = core;
    this.#route = route;
    this.#lastURL = route.url.href;
  }

  /** Resolves once the player has joined. */
  async join(signal: AbortSignal): Promise<void> {
    const { url, request, transports } = this.#route;
    const ticket = await requestTicket(url, request, signal);
    this.#core.call("begin", this.#core.args().float(ticket.grace, "grace").bytes(ticket.schema, "schema"));
    this.ticket = ticket;
    this.#attach(await open(ticket, transports, signal), ticket);
    page?.defaultView?.addEventListener("pagehide", this.#leave, { signal: this.#stop.signal });
    page?.addEventListener("freeze", this.#drop, { signal: this.#stop.signal });
    this.#timer = setInterval(this.#tend, pollEvery);
    for (this.#step("exchange"); !this.#joined; this.#step("exchange")) {
      if (signal.aborted) this.#end(new Disconnect("unavailable", "the server did not let the player in in time"));
      if (this.ended) throw this.ended;
      await sleep(pollEvery / 4);
    }
    this.#updatedAt = performance.now();
  }

  update(): void {
    if (this.ended) return;
    this.#updated = true;
    this.#updatedAt = performance.now();
    this.#step("update");
  }

  /** Leaves, once the reliable events that were sent have arrived or a second has passed. */
  close(): Promise<void> {
    return (this.#closing ??= this.#linger());
  }

  async #linger(): Promise<void> {
    await Promise.resolve(); // this may be a callback, in the middle of an update
    if (this.ended) return;
    this.#core.call("part");
    for (const start = performance.now(); performance.now() - start < maxLinger; await sleep(pollEvery / 4)) {
      if (!this.#step("exchange") || this.#core.ask("parted").bool()) break;
    }
    const problem = this.#leave();
    if (problem) throw problem;
  }

  /** Leaves at once, and returns why events may not have arrived. */
  readonly #leave = (): Error | undefined => {
    if (this.ended) return undefined;
    try {
      this.#core.call("close");
      return undefined;
    } catch (error) {
      return error as Error;
    } finally {
      this.#end(new Disconnect("closed", "the client is closed"));
    }
  };

  /** Chromium ends a frozen page's WebTransport as if the player had left, unless the page gets in first. */
  readonly #drop = (): void => {
    this.#detach(false);
    this.#core.ask("dropped");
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
      const state = this.#core.call(verb);
      this.#joined = state.bool();
      this.#heard = state.bool();
      this.#lost = state.bool();
      this.resuming = state.bool();
    } catch (error) {
      if (!(error instanceof Disconnect)) throw error;
      // Only an update shows the last state and runs the last events, such as why the game is over.
      if (verb === "exchange" && this.#updated) return this.#step("idle");
      this.#end(error);
      return false;
    }
    if (this.#lost && this.ticket.grace > 0 && !this.#reconnecting) this.#reconnect().catch(report);
    return true;
  }

  #attach(connection: Connection, ticket: Ticket): void {
    const core = this.#core;
    this.#detach(false);
    this.connection = connection;
    core.send = (payload) => {
      connection.send(payload);
    };
    connection.onPayload = (payload) => {
      core.ask("receive", core.args().bytes(payload, "payload"));
      this.#tend();
    };
    connection.onEnd = () => {
      core.ask("dropped");
      this.#tend();
    };
    const stream = connection.transport === "websocket";
    const newRun = ticket.run !== this.ticket.run;
    this.ticket = ticket;
    core.call("connect", core.args().bool(stream, "stream").bool(newRun, "newRun").bytes(ticket.schema, "schema"));
  }

  #detach(leaving: boolean): void {
    const old = this.connection as Connection | undefined;
    if (!old) return;
    old.onPayload = old.onEnd = undefined;
    old.close(leaving);
  }

  /** Tries the game's servers in turn until one takes the session back, or the core gives up. */
  async #reconnect(): Promise<void> {
    this.#reconnecting = true;
    for (let tries = 0, unanswered = 0; this.#lost && !this.ended; tries++) {
      const urls = [...new Set([this.#lastURL, this.#route.url.href, ...this.ticket.urls])];
      const rounds = (count: number) => Math.floor(count / urls.length);
      const timeout = AbortSignal.timeout(Math.min(firstTry + 1000 * rounds(unanswered), longestTry));
      const url = urls[tries % urls.length]!;
      try {
        await this.#resumeAt(url, timeout);
      } catch (error) {
        // If one server answers, the network is not slow, and a silent one is not worth more time.
        unanswered = timeout.aborted ? unanswered + 1 : 0;
        // A ticket's URL may lack TLS, or be another game's by now.
        const passing = url === this.#route.url.href ? ["unavailable"] : ["unavailable", "invalid"];
        if (error instanceof Disconnect && !passing.includes(error.reason)) this.#giveUp(error);
        // At random, so that a server's clients do not all come back at one moment.
        else await sleep((Math.min(100 * 2 ** rounds(tries), maxBackoff) * (1 + Math.random())) / 2);
      }
    }
    this.#reconnecting = false;
  }

  async #resumeAt(address: string, timeout: AbortSignal): Promise<void> {
    const { request, transports, insecure } = this.#route;
    const url = parseURL(address);
    if (!insecure) checkPrivate(url);
    const signal = AbortSignal.any([this.#stop.signal, timeout]);
    const { version, game, gameVersion } = request;
    const { room, session } = this.ticket;
    const ticket = await requestTicket(url, { version, game, gameVersion, room, session }, signal);
    this.#lastURL = address;
    // A transport that opened and then carried nothing goes last.
    const silent = this.#heard ? undefined : this.connection.transport;
    const choices = transports.toSorted((a, b) => Number(a === silent) - Number(b === silent));
    this.#attach(await open(ticket, choices, signal), ticket);
    this.#step("exchange");
  }

  #giveUp(why: Disconnect): void {
    if (this.ended) return;
    try {
      this.#core.call("end", this.#core.args().string(why.reason, "reason").string(why.message, "message"));
      this.#step("exchange");
    } catch (error) {
      this.#end(new Disconnect("failed", messageOf(error)));
    }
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
