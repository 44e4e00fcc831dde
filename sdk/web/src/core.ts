import { Disconnect, DunlinError, type ErrorCode, messageOf, type Reason, report } from "./errors.js";
import { System } from "./wasi.js";
import { WordReader } from "./word-reader.js";
import { WordWriter } from "./word-writer.js";

interface Exports {
  memory: WebAssembly.Memory;
  _initialize(): void;
  reserve(words: number): number;
  call(verb: number): number;
}

/** Reads all of a callback's words, and only then runs the game's code. */
export type Callback = (words: WordReader) => void;

/** That of Go's package bridge. */
const revision = 1;
const mismatch = "@dunlin-net/web and the core are of different versions; install the package in the version of the game's Go module";

// The first word of an answer.
const succeeded = 0;
const failed = 1;

/** The callbacks that the core calls without being asked to. */
export const onWarning = 0;
export const onGone = 1;

/** One instance of the Go client, and the calls into it. Its other half is Go's package bridge. */
export class Core {
  /** Changes whenever an entity may have. */
  epoch = 0;
  /** How many calls are under way. Above 0, this is a callback. */
  depth = 0;
  /** Is given each packet to send, which it must not keep. */
  send: (payload: Uint8Array<ArrayBuffer>) => void = () => undefined;
  readonly callbacks = new Map<number, Callback>();
  readonly warnings = new Set<(warning: Error) => void>();

  #exports!: Exports;
  #bytes = new Uint8Array();
  #crash: Disconnect | undefined;
  #lastCallback = onGone;
  #warnedInexact = false;
  readonly #verbs = new Map<string, number>();
  readonly #system = new System(() => this.#exports.memory.buffer);
  readonly #writer = new WordWriter();
  readonly #reader = new WordReader(() => {
    if (this.#warnedInexact) return;
    this.#warnedInexact = true;
    // Later, since a listener may call the core, and this is the middle of an answer.
    queueMicrotask(() => {
      this.warn(new Error("an int or uint is beyond 2^53, so it reads rounded; declare it int64 or uint64 to get a bigint"));
    });
  });

  static async start(module: WebAssembly.Module): Promise<Core> {
    const core = new Core();
    const epoch = performance.now();
    const instance = await WebAssembly.instantiate(module, {
      wasi_snapshot_preview1: core.#system.imports(module),
      dunlin: {
        now: () => performance.now() - epoch,
        send: (address: number, size: number) => {
          core.send(core.#memory().subarray(address >>> 0, (address >>> 0) + size));
        },
        notify: (callback: number, address: number) => {
          core.#notify(callback, address);
        },
      },
    });
    core.#exports = instance.exports as unknown as Exports;
    core.callbacks.set(onWarning, (words) => {
      core.warn(new Error(words.string()));
    });
    try {
      core.#exports._initialize();
    } catch (error) {
      throw core.#crashed(error);
    }
    const names = core.#run(0);
    if (names.int() !== revision) throw new DunlinError("invalid", mismatch);
    for (let verb = 1, count = names.int(); verb <= count; verb++) core.#verbs.set(names.string(), verb);
    return core;
  }

  /** Starts the arguments of a call. */
  args(): WordWriter {
    this.#writer.length = 0;
    return this.#writer;
  }

  /** Runs a verb that changes no entity. Its answer is good until the next call. */
  ask(verb: string, args: WordWriter = this.args()): WordReader {
    const number = this.#verbs.get(verb);
    if (number === undefined) throw new DunlinError("invalid", mismatch);
    return this.#run(number, args);
  }

  /** Runs any other verb. */
  call(verb: string, args?: WordWriter): WordReader {
    try {
      return this.ask(verb, args);
    } finally {
      this.epoch++;
    }
  }

  /** Returns the number by which the core can call a new callback. */
  register(callback: Callback): number {
    this.callbacks.set(++this.#lastCallback, callback);
    return this.#lastCallback;
  }

  warn(warning: Error): void {
    if (this.warnings.size === 0) console.warn("dunlin: %s", warning.message);
    for (const listener of this.warnings) listener(warning);
  }

  #run(verb: number, args: WordWriter = this.args()): WordReader {
    if (this.#crash) throw this.#crash;
    let answer: number;
    this.depth++;
    try {
      const address = this.#exports.reserve(args.length) >>> 0;
      args.copy(this.#memory(), address);
      answer = this.#exports.call(verb);
    } catch (error) {
      throw this.#crashed(error);
    } finally {
      this.depth--;
    }
    const words = this.#reader.seek(this.#exports.memory, answer);
    const outcome = words.int();
    if (outcome === succeeded) return words;
    throw outcome === failed
      ? new DunlinError(words.string() as ErrorCode, words.string())
      : new Disconnect(words.string() as Reason, words.string());
  }

  #notify(callback: number, address: number): void {
    this.epoch++;
    try {
      this.callbacks.get(callback)?.(this.#reader.seek(this.#exports.memory, address));
    } catch (error) {
      // An exception must not unwind through Go, which could not go on after it.
      if (!this.#crash) report(error);
    }
    if (this.#crash) throw this.#crash;
  }

  #crashed(error: unknown): Disconnect {
    const { complaint } = this.#system;
    const why = /^(?:panic|fatal error): .*/m.exec(complaint)?.[0] ?? messageOf(error);
    return (this.#crash ??= new Disconnect("failed", `the game's Go code has stopped: ${why}`, { cause: complaint }));
  }

  #memory(): Uint8Array<ArrayBuffer> {
    if (this.#bytes.length === 0) this.#bytes = new Uint8Array(this.#exports.memory.buffer);
    return this.#bytes;
  }
}
