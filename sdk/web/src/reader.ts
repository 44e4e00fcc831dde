import type { Catalog } from "./catalog.js";
import type { Core } from "./core.js";
import type { Embedded, EntityType, ID, State, Transform } from "./game.js";
import { Table } from "./table.js";
import type { WordWriter } from "./word-writer.js";

/** The states that a client has of an entity, as the core numbers them. */
export const versions = { drawn: 0, newest: 1, confirmed: 2 } as const;

/** A type of entity, or a struct that several embed. */
type Kind<T> = EntityType<T> | Embedded<T>;

/**
 * Reads entities. It has one object for each, which it reads into again at every call, so a
 * frame makes no garbage. Use structuredClone to keep a state as it is now.
 */
export class Reader {
  /** @internal */
  protected readonly core: Core;
  /** @internal */
  protected readonly catalog: Catalog;
  readonly #version: number;
  readonly #tables: Table<unknown>[];

  /** @internal */
  constructor(core: Core, catalog: Catalog, version: number) {
    this.core = core;
    this.catalog = catalog;
    this.#version = version;
    this.#tables = catalog.game.entities.map((type) => new Table(type.state));
  }

  /** Returns an entity's state, or undefined if it is not here, or neither is nor embeds the kind. */
  get<T>(kind: Kind<T>, id: ID): State<T> | undefined {
    for (const index of this.catalog.members(kind)) {
      const state = this.#tables[index]!.readOne(this.core.ask("get", this.#args(index).id(id)));
      if (state) return state as State<T>;
    }
    return undefined;
  }

  /** Returns the entities of a type. The map is kept too, and is up to date as of this call. */
  all<T>(type: EntityType<T>): ReadonlyMap<ID, State<T>> {
    const index = this.catalog.entity(type);
    const table = this.#tables[index]!;
    if (table.epoch !== this.core.epoch) table.readAll(this.core.ask("all", this.#args(index)), this.core.epoch);
    return table.states as Map<ID, State<T>>;
  }

  /** Returns the entities within a radius of a point in the world. It uses an index, and does not scan. */
  near<T>(kind: Kind<T>, at: { x: number; y: number; z?: number }, radius: number): ReadonlyMap<ID, State<T>> {
    return this.select(this.catalog.members(kind), "near", (args) => args.vec3(at, "the point").float(radius, "the radius"));
  }

  /** Returns an entity's parent, or 0. */
  parent(id: ID): ID {
    return this.core.ask("parent", this.core.args().word(this.#version).id(id)).uint();
  }

  /** Returns an entity's position and first rotation, measured from its parent. Pass into, to make no garbage. */
  localPose(id: ID, into?: Transform): Transform | undefined {
    return this.#pose("localPose", id, into);
  }

  /** Returns an entity's pose in the world, through all its parents. */
  worldPose(id: ID, into?: Transform): Transform | undefined {
    return this.#pose("worldPose", id, into);
  }

  /** @internal */
  forget(index: number, id: ID): void {
    this.#tables[index]!.forget(id);
  }

  /** @internal Returns a new map of the entities that a verb lists. */
  protected select<T>(types: readonly number[], verb: string, addArgs = (args: WordWriter) => args): Map<ID, State<T>> {
    const found = new Map<ID, State<T>>();
    for (const index of types) {
      this.#tables[index]!.readSome(this.core.ask(verb, addArgs(this.#args(index))), found);
    }
    return found;
  }

  #args(index: number): WordWriter {
    return this.core.args().word(this.#version).word(index);
  }

  #pose(verb: string, id: ID, into: Transform | undefined): Transform | undefined {
    const words = this.core.ask(verb, this.core.args().word(this.#version).id(id));
    if (!words.bool()) return undefined;
    const pose = into ?? { pos: { x: 0, y: 0, z: 0 }, rot: { x: 0, y: 0, z: 0, w: 1 } };
    words.vec3(pose.pos);
    words.quat(pose.rot);
    return pose;
  }
}
