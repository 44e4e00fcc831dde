// The HTTP half of a join.
import { Disconnect, DunlinError, HTTPError, messageOf, type Reason, Refusal } from "./errors.js";
import { within } from "./time.js";

export interface JoinRequest {
  version: number;
  game: string;
  gameVersion: number;
  name?: string | undefined;
  token?: string | undefined;
  room?: string | undefined;
  any?: boolean;
  match?: Record<string, string> | undefined;
  session?: string;
  onward?: string | undefined;
  reloadGrace?: number | undefined;
  reloaded?: boolean;
  leave?: boolean;
  join?: JoinRequest | undefined;
  firstRoom?: string;
}

/** A server's answer to a join, which is good for one connection. */
export interface Ticket {
  schema: Uint8Array;
  room: string;
  session: string;
  run: string;
  stay: string;
  /** Milliseconds for which to try to resume. */
  grace: number;
  /** Other servers to resume at. */
  urls: string[];
  websocket: URL;
  webtransport: string;
  certificates: Uint8Array<ArrayBuffer>[];
}

/** A room that can be joined. */
export interface Listing {
  name: string;
  players: number;
  capacity: number;
  properties: Record<string, string>;
}

/** The most bytes in an answer. */
const maxAnswer = 4 << 20;

export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(atob(text), (c) => c.charCodeAt(0));
}

const page = (globalThis as { location?: Location }).location;

function tryURL(url: string | URL, base?: string): URL | undefined {
  try {
    return new URL(url, base);
  } catch {
    return undefined;
  }
}

/** Returns a game's URL, which in a page may be relative. */
export function parseURL(url: string | URL): URL {
  const parsed = tryURL(url, page?.href);
  if (parsed?.protocol !== "http:" && parsed?.protocol !== "https:") {
    throw new DunlinError("invalid", `${String(url)} is not a game's URL; it should look like http://localhost:7777`);
  }
  return parsed;
}

/**
 * Refuses a URL whose answer would cross a network in the clear. The page's own origin is let
 * through, since whoever can read that exchange could have replaced the page.
 */
export function checkPrivate(url: URL): void {
  const local = /^(localhost|127(\.\d+){3}|\[::1\])$/.test(url.hostname);
  if (url.protocol !== "https:" && !local && url.origin !== page?.origin) {
    throw new DunlinError("invalid", "a ticket holds keys, so another machine needs an https URL; the option insecure allows http");
  }
}

/** Asks for a ticket. It rejects with a Disconnect. */
export async function requestTicket(url: URL, request: JoinRequest, signal: AbortSignal): Promise<Ticket> {
  const headers = { "Content-Type": "application/json" };
  const answer = await exchange(url, { method: "POST", headers, body: JSON.stringify(request), signal });
  const text = (value: unknown) => (typeof value === "string" ? value : "");
  const list = (value: unknown) => (Array.isArray(value) ? value.map(text) : []);
  try {
    const t = answer.body as Record<string, unknown>;
    const websocket = new URL(text(t.websocket), answer.url);
    websocket.protocol = websocket.protocol.replace("http", "ws");
    if (!t.schema || !t.websocket) throw new Error("it has no schema, or no way in");
    return {
      schema: fromBase64(text(t.schema)),
      room: text(t.room),
      session: text(t.session),
      run: text(t.run),
      stay: text(t.stay),
      grace: Number(t.grace),
      urls: list(t.urls).flatMap((other) => tryURL(other)?.href ?? []),
      websocket,
      webtransport: text(t.webtransport),
      certificates: list(t.certificates).map(fromBase64),
    };
  } catch (cause) {
    throw new Disconnect("invalid", `the answer of ${url.href} is not a ticket; is that a Dunlin server?`, { cause });
  }
}

/**
 * Lists the rooms of the game at a URL that have the given properties. It is admitted as a join is,
 * and its options are those of `connect`. It rejects with a Disconnect.
 */
export async function rooms(
  url: string | URL,
  properties: Record<string, string> = {},
  options: { token?: string | undefined; insecure?: boolean | undefined; signal?: AbortSignal | undefined } = {},
): Promise<Listing[]> {
  const { token, insecure, signal } = options;
  const list = parseURL(url);
  list.pathname = list.pathname.replace(/\/?$/, "/rooms");
  list.search = new URLSearchParams(properties).toString();
  if (token && !insecure) checkPrivate(list);
  const headers: Record<string, string> = token ? { Authorization: `Bearer ${encodeURIComponent(token)}` } : {};
  const { body } = await within(30_000, signal, (either) => exchange(list, { headers, signal: either }));
  if (!Array.isArray(body)) throw new Disconnect("invalid", `the answer of ${list.href} is not a list; is that a Dunlin server?`);
  return (body as Partial<Listing>[]).map((room) => ({ ...room, properties: room.properties ?? {} }) as Listing);
}

async function exchange(url: URL, init: RequestInit): Promise<{ url: string; body: unknown }> {
  let response: Response;
  let text: string;
  try {
    response = await fetch(url, init);
    text = await readText(response);
  } catch (cause) {
    throw new Disconnect("unavailable", `no answer from ${url.href} (${messageOf(cause)})`, { cause });
  }
  const body = parseJSON(text);
  if (response.ok) return { url: response.url, body };
  const { reason, message, undelivered } = (body ?? {}) as Record<string, unknown>;
  const { status } = response;
  if (typeof reason === "string" && typeof message === "string") {
    throw Object.assign(new Refusal(reason as Reason, message), { status, undelivered: undelivered === true });
  }
  // Something other than a Dunlin server has answered, such as a proxy.
  const why = status >= 500 || status === 429 ? "unavailable" : "invalid";
  throw Object.assign(new HTTPError(why, `${url.href} answered with status ${status}: ${text.slice(0, 200)}`), { status });
}

async function readText(response: Response): Promise<string> {
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, out) {
      size += chunk.length;
      if (size > maxAnswer) throw new Error("the answer is over 4 MiB");
      out.enqueue(chunk);
    },
  });
  return new Response(response.body?.pipeThrough(limit)).text();
}

function parseJSON(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
