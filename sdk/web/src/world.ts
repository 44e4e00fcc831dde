import type { Audience } from "./audience.js";
import { DunlinError } from "./errors.js";
import { type Codec, type EntityType, type EventType, type Func, type ID, type Init, type PawnType, Player, type PlayerID, type State } from "./game.js";
import { Reader } from "./reader.js";
import type { WordReader } from "./word-reader.js";
import type { WordWriter } from "./word-writer.js";

/** What this client is to an entity. A proxy is none of these. */
export interface Role {
  /** Its copy is the truth. */
  owner: boolean;
  /** It sets the inputs. */
  controller: boolean;
  /** And it runs Move ahead of the owner. */
  predicted: boolean;
}

const statuses = ["attached", "destroyed", "detached", "out-of-sight"] as const;

/** Whether an entity is on the network, as far as this client knows. */
export type Status = (typeof statuses)[number];

/** Where each fact is in the core's answer about an entity. */
const facts = { type: 0, owner: 1, controller: 2, role: 3, controls: 4, frozen: 6, disabled: 7 } as const;

export function readRole(words: WordReader): Role {
  return { owner: words.bool(), controller: words.bool(), predicted: words.bool() };
}

/** Adds a value to a call's arguments. */
export function withValue<T>(args: WordWriter, codec: Codec<T>, value: Init<T> | T): WordWriter {
  codec.write(args, value as Init<T>);
  return args;
}

/** The verbs of Go's package dunlin. One that cannot do as it is asked throws a DunlinError. */
export class World extends Reader {
  /** The tick being simulated, which is ahead of the room's. */
  get tick(): number {
    return this.#time(0);
  }

  /** The tick, with its fraction, at which proxies are drawn. */
  get drawTime(): number {
    return this.#time(1);
  }

  /** The tick, with its fraction, at which predicted pawns are drawn. */
  get predictTime(): number {
    return this.#time(2);
  }

  /** The player that this client is. */
  get player(): PlayerID {
    return this.core.ask("player").uint();
  }

  /** The name of the scene that the room has loaded, or "". */
  get scene(): string {
    return this.core.ask("scene").string();
  }

  /** Returns the room's players, in the order in which they joined. */
  players(): State<Player>[] {
    return [...this.all(Player).values()].sort((a, b) => a.id - b.id);
  }

  /** Returns a player's entity, or 0. This client may not see it. */
  playerEntity(player: PlayerID = this.player): ID {
    return this.core.ask("playerEntity", this.core.args().player(player)).uint();
  }

  /** Returns the scene ID that an entity was spawned with, or "". */
  sceneID(id: ID): string {
    return this.core.ask("sceneID", this.core.args().id(id)).string();
  }

  /** Returns the entity with a scene ID, or 0. */
  sceneEntity(sceneID: string): ID {
    return this.core.ask("sceneEntity", this.core.args().string(sceneID, "a scene ID")).uint();
  }

  /** Returns the type of an entity, to compare with the generated constants. */
  type(id: ID): EntityType<unknown> | undefined {
    const index = this.#fact(id, facts.type).int();
    return index === 0 ? Player : this.catalog.game.entities[index];
  }

  role(id: ID): Role {
    return readRole(this.#fact(id, facts.role));
  }

  isOwner(id: ID): boolean {
    return this.#fact(id, facts.role).bool();
  }

  hasControl(id: ID): boolean {
    return this.#fact(id, facts.controls).bool();
  }

  /** Returns the player who owns an entity: 0 for the server, and undefined if it is not here. */
  owner(id: ID): PlayerID | undefined {
    const player = this.#fact(id, facts.owner).int();
    return player < 0 ? undefined : player;
  }

  /** Returns the player who controls an entity: 0 for the server, and undefined for nobody. */
  controller(id: ID): PlayerID | undefined {
    const player = this.#fact(id, facts.controller).int();
    return player < 0 ? undefined : player;
  }

  isFrozen(id: ID): boolean {
    return this.#fact(id, facts.frozen).bool();
  }

  isDisabled(id: ID): boolean {
    return this.#fact(id, facts.disabled).bool();
  }

  /** During the callbacks about an entity that has gone, this says why. After those it counts as destroyed. */
  status(id: ID): Status {
    return statuses[this.core.ask("status", this.core.args().id(id)).int()]!;
  }

  /** Returns the entities of a type that this client owns. */
  owned<T>(type: EntityType<T>): ReadonlyMap<ID, State<T>> {
    return this.select([this.catalog.entity(type)], "owned");
  }

  /** Sets the input of a pawn that this client controls. It holds until it is set again. */
  setInput<T, I>(type: PawnType<T, I>, id: ID, input: Init<NoInfer<I>>): void {
    const args = this.core.args().word(this.catalog.entity(type)).id(id);
    this.core.ask("setInput", withValue(args, inputOf(type), input));
  }

  /** Sends an event. A reliable one arrives exactly once and in order, unless the session ends first. */
  send<E>(type: EventType<E>, to: Audience, event: Init<NoInfer<E>>): void {
    this.#send(type, false, 0, to, event);
  }

  /** Sends an event about an entity, to those of the audience who see it. */
  call<E>(type: EventType<E>, id: ID, to: Audience, event: Init<NoInfer<E>>): void {
    this.#send(type, true, id, to, event);
  }

  /** Sends an event from a move or a simulation, about its entity, to all who see that. */
  emit<E>(type: EventType<E>, event: Init<NoInfer<E>>): void {
    this.core.call("emit", withValue(this.core.args().word(this.catalog.event(type)), type.event, event));
  }

  /** Spawns a pawn from another's move, such as a rocket. A controller who predicts sees it at once. */
  launch<T, I>(type: PawnType<T, I>, state: Init<NoInfer<T>>): void {
    this.core.call("launch", withValue(this.core.args().word(this.catalog.entity(type)), type.state, state));
  }

  /** Makes an entity that this client owns, at once. It loses it again if the server refuses. */
  spawn<T>(type: EntityType<T>, state: Init<NoInfer<T>>, options: { childOf?: ID } = {}): ID {
    const args = this.core.args().word(this.catalog.entity(type)).id(options.childOf ?? 0);
    return this.core.call("spawn", withValue(args, this.catalog.codec(type), state)).uint();
  }

  /** Changes an entity that this client owns. Its state is what change leaves, unless that throws. */
  edit<T>(type: EntityType<T>, id: ID, change: (state: T) => void): void {
    const index = this.catalog.entity(type);
    const codec = this.catalog.codec(type);
    const state = codec.read(this.core.ask("borrow", this.core.args().word(index).id(id)), codec.zero());
    change(state);
    this.core.call("edit", withValue(this.core.args().word(index).id(id), codec, state));
  }

  /** Ends an entity that this client owns, by way of the server, so that takes a round trip. For 0 it does nothing. */
  destroy(id: ID): void {
    this.#change("destroy", id);
  }

  /** Says that this tick's change of an entity's pose is a jump, which no peer draws as a movement. */
  teleport(id: ID): void {
    this.#change("teleport", id);
  }

  /** Makes an entity the child of another, or of none if parent is 0. It stays where it is in the world. */
  setParent(id: ID, parent: ID): void {
    this.core.call("setParent", this.core.args().id(id).id(parent));
  }

  /** Sends an entity's present state, after which it costs nothing until it is thawed. */
  freeze(id: ID): void {
    this.#change("freeze", id);
  }

  thaw(id: ID): void {
    this.#change("thaw", id);
  }

  /** Stops an entity's Move and simulation, and holds back its change callbacks on every peer. */
  disable(id: ID): void {
    this.#change("disable", id);
  }

  enable(id: ID): void {
    this.#change("enable", id);
  }

  /** Asks for a transferable entity. The answer comes to onRole, or else to onRefusal. */
  requestOwnership(id: ID): void {
    this.#change("requestOwnership", id);
  }

  /** Makes a player the controller of an entity that this client owns. */
  assignControl(id: ID, player: PlayerID): void {
    this.core.call("assignControl", this.core.args().id(id).player(player));
  }

  revokeControl(id: ID): void {
    this.#change("revokeControl", id);
  }

  /** Makes this client the controller of an entity that it owns. */
  takeControl(id: ID): void {
    this.#change("takeControl", id);
  }

  releaseControl(id: ID): void {
    this.#change("releaseControl", id);
  }

  /** Calls a function that the game's Go code declares with wasm.Func. Its error is thrown. */
  invoke<A, R>(func: Func<A, R>, argument?: Init<NoInfer<A>>): R {
    const args = this.core.args().string(func.name, "a function's name");
    func.argument.write(args, argument);
    return func.result.read(this.core.call("invoke", args), func.result.zero());
  }

  #send<E>(type: EventType<E>, called: boolean, id: ID, to: Audience, event: Init<E>): void {
    const target = (to as Partial<Audience> | undefined)?.target;
    if (target === undefined) throw new DunlinError("invalid", "an event needs an audience, such as toAll");
    const args = this.core.args().word(this.catalog.event(type)).word(Number(called)).id(id);
    args.word(target).player(to.player ?? 0).string(to.group, "a group's name");
    this.core.call("send", withValue(args, type.event, event));
  }

  #change(verb: string, id: ID): void {
    this.core.call(verb, this.core.args().id(id));
  }

  #fact(id: ID, index: number): WordReader {
    const words = this.core.ask("facts", this.core.args().id(id));
    words.at += index;
    return words;
  }

  #time(index: number): number {
    const words = this.core.ask("times");
    return words.floats[words.at + index]!;
  }
}

export function inputOf<I>(type: PawnType<unknown, I>): Codec<I> {
  const { input } = type as Partial<PawnType<unknown, I>>;
  if (!input) throw new DunlinError("invalid", `${type.name} is not a pawn, so it has no input`);
  return input;
}
