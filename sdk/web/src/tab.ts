// What a page leaves in its tab, so that the next page can play on as the same player.

/** A session whose page has gone. */
export interface Unloaded {
  room: string;
  session: string;
  /** The number of the page's last message. */
  sent: number;
  /** A checksum of the options that it joined with. */
  asked: number;
  /** When its player leaves, by Date.now. */
  until: number;
}

/** FNV-1a. It tells two joins apart, and keeps their tokens out of storage. */
function checksum(text: string): number {
  return new TextEncoder().encode(text).reduce((sum, byte) => Math.imul(sum ^ byte, 0x01000193), 0x811c9dc5);
}

/**
 * One client's use of the tab's sessionStorage. A session is there only between two pages, so
 * neither a duplicated tab nor a second client can find one that is being played.
 */
export class Tab {
  /** Milliseconds for which the player stays after the page has gone. */
  readonly grace: number;
  readonly #key: string;
  readonly #asked: number;
  #earlier: Unloaded | undefined;

  private constructor(url: URL, asked: unknown[], grace: number) {
    this.grace = grace;
    this.#key = `dunlin ${url.href}`;
    this.#asked = checksum(JSON.stringify(asked));
  }

  /**
   * Takes the session that the last page joined in the same way, or else its first. It
   * returns undefined if there is no page, or no storage.
   */
  static open(url: URL, asked: unknown[], grace: number): Tab | undefined {
    if (grace === 0 || !("document" in globalThis)) return undefined;
    const tab = new Tab(url, asked, grace);
    const all = tab.#read();
    tab.#earlier = all.find((each) => each.asked === tab.#asked) ?? all[0];
    return tab.#write(all.filter((each) => each !== tab.#earlier)) ? tab : undefined;
  }

  /** The session that was taken, until it is settled. One that was joined in another way has to leave. */
  get earlier(): (Unloaded & { leave: boolean }) | undefined {
    return this.#earlier && { ...this.#earlier, leave: this.#earlier.asked !== this.#asked };
  }

  /** Forgets the session that was taken, now that a server has answered for it. */
  settle(): void {
    this.#earlier = undefined;
  }

  /** Puts back the session that was taken, unless it is settled. */
  putBack(): void {
    if (this.#earlier) this.#write([this.#earlier, ...this.#read()]);
    this.settle();
  }

  /** Leaves a session for the next page. */
  keep(room: string, session: string, sent: number): void {
    this.#write([...this.#read(), { room, session, sent, asked: this.#asked, until: Date.now() + this.grace }]);
  }

  #read(): Unloaded[] {
    try {
      return (JSON.parse(sessionStorage.getItem(this.#key) ?? "[]") as Unloaded[]).filter((each) => each.until > Date.now());
    } catch {
      return [];
    }
  }

  /** Reports whether it could. Storage may be full, or forbidden. */
  #write(all: Unloaded[]): boolean {
    try {
      sessionStorage.setItem(this.#key, JSON.stringify(all));
      return true;
    } catch {
      return false;
    }
  }
}
