import { DunlinError } from "./errors.js";
import { type Codec, type Embedded, type EntityType, type EventType, type Game, Player } from "./game.js";

/** The numbers by which the core knows a game's types. */
export class Catalog {
  readonly game: Game;
  readonly #entities: Map<unknown, number>;
  readonly #events: Map<unknown, number>;
  readonly #members = new Map<unknown, number[]>();

  constructor(game: Game) {
    this.game = game;
    this.#entities = new Map<unknown, number>(game.entities.map((type, index) => [type, index])).set(Player, 0);
    this.#events = new Map(game.events.map((type, index) => [type, index]));
    for (const [type, index] of this.#entities) this.#members.set(type, [index]);
    for (const [kind, types] of game.embedded) {
      this.#members.set(kind, [...(this.#members.get(kind) ?? []), ...types.map((type) => this.entity(type))]);
    }
  }

  entity(type: EntityType<unknown>): number {
    return this.#entities.get(type) ?? this.#undeclared(type, "an entity");
  }

  /** Returns the types that are the kind, or embed it. */
  members(kind: Embedded<unknown>): readonly number[] {
    return this.#members.get(kind) ?? this.#undeclared(kind, "an entity");
  }

  event(type: EventType<unknown>): number {
    return this.#events.get(type) ?? this.#undeclared(type, "an event");
  }

  /** Returns the codec of a type's state. Player has none of its own. */
  codec<T>(type: EntityType<T>): Codec<T> {
    return this.game.entities[this.entity(type)]!.state as Codec<T>;
  }

  #undeclared(type: unknown, what: string): never {
    const name = (type as { name?: string } | undefined)?.name ?? String(type);
    throw new DunlinError("invalid", `${name} is not ${what} type of ${this.game.name}; pass a constant from its generated game.ts`);
  }
}
