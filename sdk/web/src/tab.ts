// What a page leaves in its tab, so that the next page can play on as the same player.

/** What it takes to resume a session whose page has gone. */
export interface Place {
  room: string;
  /** The room that it joined, before any transfer. */
  firstRoom: string;
  session: string;
  /** The number of the page's last message. */
  sent: number;
}

interface Unloaded extends Place {
  /** Checksums of the name and room that it asked for, and of its token. */
  asked: number;
  token: number;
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
  readonly #token: string;
  #earlier: Unloaded | undefined;

  private constructor(url: URL, asked: unknown[], token: string, grace: number) {
    this.grace = grace;
    this.#key = `dunlin ${url.href}`;
    this.#asked = checksum(JSON.stringify(asked));
    this.#token = token;
  }

  /**
   * Takes the session that the last page joined in the same way, or else its first. It
   * returns undefined if there is no page, or no storage.
   */
  static open(url: URL, asked: unknown[], token: string, grace: number): Tab | undefined {
    if (grace === 0 || !("document" in globalThis)) return undefined;
    const tab = new Tab(url, asked, token, grace);
    const all = tab.#read();
    const alike = all.filter((each) => each.asked === tab.#asked);
    tab.#earlier = alike.find((each) => each.token === checksum(token)) ?? alike[0] ?? all[0];
    return tab.#write(all.filter((each) => each !== tab.#earlier)) ? tab : undefined;
  }

  /**
   * The session that was taken, until it is settled. One that asked for another name or room has to
   * leave. Only a token that has not changed shows that the same person is here.
   */
  get earlier(): (Place & { leave: boolean; sameToken: boolean }) | undefined {
    const last = this.#earlier;
    return last && { ...last, leave: last.asked !== this.#asked, sameToken: this.#token !== "" && last.token === checksum(this.#token) };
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
  keep(place: Place): void {
    this.#write([...this.#read(), { ...place, asked: this.#asked, token: checksum(this.#token), until: Date.now() + this.grace }]);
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
