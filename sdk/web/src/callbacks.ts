import type { Callback } from "./core.js";
import { DunlinError, report } from "./errors.js";
import type { Codec, EntityType, EventType, ID, PawnType, PlayerID, Trigger } from "./game.js";
import type { WordReader } from "./word-reader.js";
import { inputOf, readRole, type Role, withValue, World } from "./world.js";

/** Stops a callback. */
export type Unsubscribe = () => void;

/** One tick. */
export interface Step {
  tick: number;
  /** Seconds in a tick. */
  dt: number;
  /** The entity being moved, or 0 in onTick. */
  self: ID;
  /** False while replaying, so that sounds and the like can be skipped. */
  first: boolean;
}

/** Where an event came from. */
export interface Origin {
  /** Its sender; 0 is the server. For an emit of a pawn that the server owns, its controller. */
  player: PlayerID;
  /** What it is about, or 0. */
  entity: ID;
  tick: number;
  /** A controller is hearing its own emit at once, and the owner may not agree. */
  predicted: boolean;
}

/** A prediction that the owner's result proved wrong. */
export interface Correction {
  entity: ID;
  tick: number;
  /** The first that differed, as Go names it: Ship.Vel, say. */
  field: string;
  /** That the pawn's position moved by. */
  distance: number;
}

/** The most firings of a trigger that one change of state runs. */
const maxFirings = 1024;

function readNew<T>(words: WordReader, codec: Codec<T>): T {
  return codec.read(words, codec.zero());
}

function readStep(words: WordReader): Step {
  return { tick: words.uint(), dt: words.float(), self: words.uint(), first: words.bool() };
}

function same(a: unknown, b: unknown): boolean {
  if (typeof a !== "object" || typeof b !== "object" || a === null || b === null) return a === b || Object.is(a, b);
  const [ours, theirs] = [Object.values(a), Object.values(b)];
  return ours.length === theirs.length && ours.every((value, i) => same(value, theirs[i]));
}

/**
 * Callbacks run inside update, one at a time, and may keep the states that they are given. An
 * exception in one is reported as uncaught, and stops no other.
 */
export class Callbacks extends World {
  /** Calls f for each event of a type that this client hears. */
  on<E>(type: EventType<E>, f: (event: E, origin: Origin) => void): Unsubscribe {
    return this.#hook("on", this.catalog.event(type), (words) => {
      f(readNew(words, type.event), { player: words.uint(), entity: words.uint(), tick: words.uint(), predicted: words.bool() });
    });
  }

  /** Calls f for each entity of a type that appears, and at once for those that are there. */
  onSpawn<T>(type: EntityType<T>, f: (id: ID, state: T) => void): Unsubscribe {
    return this.#stateHook("onSpawn", type, f);
  }

  /** Calls f, with the last state known, for each entity of a type that goes. Its status says why. */
  onDestroy<T>(type: EntityType<T>, f: (id: ID, state: T) => void): Unsubscribe {
    return this.#stateHook("onDestroy", type, f);
  }

  /** Calls f when drawing reaches a change of an entity. The two states differ, and neither is interpolated. */
  onChange<T>(type: EntityType<T>, f: (id: ID, old: T, now: T) => void): Unsubscribe {
    const codec = this.catalog.codec(type);
    return this.#hook("onChange", this.catalog.entity(type), (words) => {
      f(words.uint(), readNew(words, codec), readNew(words, codec));
    });
  }

  /** Is onChange for the one value that field picks. Vectors, arrays and structs are compared by content. */
  onField<T, F>(type: EntityType<T>, field: (state: T) => F, f: (id: ID, old: F, now: F) => void): Unsubscribe {
    return this.onChange(type, (id, before, after) => {
      const [old, now] = [field(before), field(after)];
      if (!same(old, now)) f(id, old, now);
    });
  }

  /** Calls f each time that the trigger which field picks is fired. */
  onTrigger<T>(type: EntityType<T>, field: (state: T) => Trigger, f: (id: ID) => void): Unsubscribe {
    return this.onField(type, field, (id, old, now) => {
      for (let firings = Math.min((now - old) | 0, maxFirings); firings > 0; firings--) f(id);
    });
  }

  /** Calls f when this client's role towards an entity changes, and at once where it has one. */
  onRole<T>(type: EntityType<T>, f: (id: ID, old: Role, now: Role) => void): Unsubscribe {
    return this.#hook("onRole", this.catalog.entity(type), (words) => {
      f(words.uint(), readRole(words), readRole(words));
    });
  }

  /** Calls f when an entity joins the network or leaves it, as this client sees it, and at once for those on it. */
  onAttach<T>(type: EntityType<T>, f: (id: ID, attached: boolean) => void): Unsubscribe {
    return this.#switchHook("onAttach", type, f);
  }

  /** Calls f when an entity is frozen or thawed. */
  onFreeze<T>(type: EntityType<T>, f: (id: ID, frozen: boolean) => void): Unsubscribe {
    return this.#switchHook("onFreeze", type, f);
  }

  /** Calls f on every tick, before its inputs are read, and never in a replay. */
  onTick(f: (step: Step) => void): Unsubscribe {
    return this.#hook("onTick", 0, (words) => {
      f(readStep(words));
    });
  }

  /** Calls f on every tick to change each entity of a type that this client owns, unless it is frozen or disabled. */
  onSimulate<T>(type: EntityType<T>, f: (state: T, step: Step) => void): Unsubscribe {
    const codec = this.catalog.codec(type);
    return this.#hook("onSimulate", this.catalog.entity(type), (words) => {
      this.#borrow(words, codec, f);
    });
  }

  /**
   * Gives a pawn of a schema file its Move. Every page must give the same one, and it must
   * give the same result from the same state and input.
   */
  setMove<T, I>(type: PawnType<T, I>, move: (state: T, step: Step, input: I) => void): void {
    if (!this.catalog.game.stock) throw new DunlinError("invalid", `${type.name} has its Move in Go; change it there`);
    const codec = inputOf(type);
    this.#hook("setMove", this.catalog.entity(type), (words) => {
      const input = readNew(words, codec);
      this.#borrow(words, type.state, (state, step) => {
        move(state, step, input);
      });
    });
  }

  /**
   * Calls load when the room loads a scene, and at once if it has one. The scene's entities
   * are sent once every such function has returned, and its promise, if any, has resolved.
   */
  onScene(load: (name: string) => unknown): Unsubscribe {
    let subscribed = true;
    // This callback stays, since the core waits for each one that it has.
    this.#hook("onScene", 0, (words) => {
      const [number, name] = [words.uint(), words.string()];
      const ready = () => this.core.ask("sceneReady", this.core.args().word(number));
      Promise.resolve(subscribed && load(name)).then(ready, report);
    });
    return () => {
      subscribed = false;
    };
  }

  /** Calls f for each entity of this scene that is destroyed, seen or not, even before this client joined. */
  onSceneDestroy(f: (sceneID: string) => void): Unsubscribe {
    return this.#hook("onSceneDestroy", 0, (words) => {
      f(words.string());
    });
  }

  onCorrection(f: (correction: Correction) => void): Unsubscribe {
    return this.#hook("onCorrection", 0, (words) => {
      f({ entity: words.uint(), tick: words.uint(), field: words.string(), distance: words.float() });
    });
  }

  /** Calls f, in place of a warning, when the server refuses or amends what this client did. The ID may be 0. */
  onRefusal(f: (id: ID, reason: string) => void): Unsubscribe {
    return this.#hook("onRefusal", 0, (words) => {
      f(words.uint(), words.string());
    });
  }

  /** Calls f when the room has been restored after a crash, so that some of the past is undone. */
  onRestore(f: () => void): Unsubscribe {
    return this.#hook("onRestore", 0, () => {
      f();
    });
  }

  /** Calls f, in place of logging, for a problem that no call could throw. It may only read. */
  onWarning(f: (warning: Error) => void): Unsubscribe {
    this.core.warnings.add(f);
    return () => void this.core.warnings.delete(f);
  }

  #hook(verb: string, type: number, callback: Callback): Unsubscribe {
    const number = this.core.register(callback);
    this.core.call(verb, this.core.args().word(number).word(type));
    return () => void this.core.callbacks.delete(number);
  }

  #stateHook<T>(verb: string, type: EntityType<T>, f: (id: ID, state: T) => void): Unsubscribe {
    const codec = this.catalog.codec(type);
    return this.#hook(verb, this.catalog.entity(type), (words) => {
      f(words.uint(), readNew(words, codec));
    });
  }

  #switchHook<T>(verb: string, type: EntityType<T>, f: (id: ID, on: boolean) => void): Unsubscribe {
    return this.#hook(verb, this.catalog.entity(type), (words) => {
      f(words.uint(), words.bool());
    });
  }

  /** Lets f change the state that the core has lent. */
  #borrow<T>(words: WordReader, codec: Codec<T>, f: (state: T, step: Step) => void): void {
    const step = readStep(words);
    const state = readNew(words, codec);
    f(state, step);
    this.core.call("giveBack", withValue(this.core.args(), codec, state));
  }
}
