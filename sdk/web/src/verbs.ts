// Code generated from the table in internal/sdk/verbs. DO NOT EDIT.
import type { Codec } from "./game.js";
import type { ID, Init, PlayerID, Transform, Vec3 } from "./values.js";
import type { WordReader } from "./word-reader.js";
import type { WordWriter } from "./word-writer.js";

/** Changes whenever the table of verbs does. */
export const revision = 1260224635;

export const outcomes = ["done", "notice", "failed", "ended"] as const;

/** What an answer is. A failure has a code and a message. An ending has a reason, a message and whether something is undelivered. */
export type Outcome = (typeof outcomes)[number];

export const versions = ["drawn", "newest", "confirmed"] as const;

/** One of the states that a client has of an entity. */
export type Version = (typeof versions)[number];

export const statuses = ["attached", "destroyed", "detached", "out-of-sight"] as const;

/** Whether an entity is on the network, as far as this client knows. */
export type Status = (typeof statuses)[number];

/** What this client is to an entity. A proxy is none of these. */
export interface Role {
  /** Its copy is the truth. */
  owner: boolean;
  /** It sets the inputs. */
  controller: boolean;
  /** It sets the inputs, and runs Move ahead of the owner. */
  predicted: boolean;
}

/** One tick. */
export interface Step {
  tick: number;
  /** Seconds in a tick. */
  dt: number;
  /** The entity being moved, or 0 in onTick. */
  self: ID;
  /** False while replaying, so that sounds and the like can be skipped. */
  first: boolean;
  /** In a move, the controller's input did not come. It is then the last one without its latched fields, or empty after a second. */
  missing: boolean;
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

/** A prediction that was proved wrong: by the owner's result, or by another player's real input. */
export interface Correction {
  entity: ID;
  tick: number;
  /** The first field that differed, as Go names it: Ship.Vel, say. */
  field: string;
  /** How far the entity's position moved. */
  distance: number;
  /** Another player's pawn, if this client had guessed its input wrong, which is no fault in the game. Otherwise 0. */
  guessed: ID;
}

/** How a session is going. Counts are totals since it joined. */
export interface Stats {
  /** Milliseconds, smoothed. */
  rtt: number;
  /** How many milliseconds after their news arrives proxies are drawn. */
  drawDelay: number;
  /** The share of recent packets from the server that were lost. */
  loss: number;
  /** Those for a wrong guess aside. */
  corrections: number;
  /** Replays for another player's input. */
  wrongGuesses: number;
  /** Entities in sight that have yet to arrive, for a progress bar. */
  pending: number;
  /** Bytes of payload, without the transport's headers. */
  bytesReceived: number;
  bytesSent: number;
  /** Packets that were malformed, repeated or too late. */
  droppedPackets: number;
}

/** How the connection stands. */
export interface Contact {
  /** The server has said which player this is. */
  joined: boolean;
  /** The server has been heard on the present connection. */
  heard: boolean;
  /** The server has been lost, and not heard since. */
  resuming: boolean;
}

/** What the core needs of a server's answer to a join. */
export interface Ticket {
  schema: Uint8Array;
  room: string;
  /** The secret with which to resume. */
  session: string;
  /** Changes when the room moves or is restored. */
  run: string;
  /** Changes when the player is transferred. */
  stay: string;
  /** For how many milliseconds to try to resume. */
  grace: number;
  /** Other servers to resume at. */
  urls: readonly string[];
}

/** One try at resuming. */
export interface Attempt {
  /** Where to ask for a ticket. */
  url: string;
  room: string;
  session: string;
  /** The room that the player has left for, if the server has said so. */
  onward: string;
  /** The milliseconds in which to get the ticket and connect. */
  timeout: number;
}

/** The core's verbs. A subclass carries their words to it and back. */
export abstract class Verbs {
  /** Starts the arguments of a call. */
  protected abstract args(): WordWriter;

  /** Runs a verb on those arguments, and returns its answer, which is good until the next call. */
  protected abstract run(verb: number, changes: boolean): WordReader;

  /** Keeps a function that reads notices and runs a callback, and returns a number for it. */
  protected abstract listen(listener: (notice: WordReader) => void): number;

  /** Checks the game's generated code against the core, and returns the protocol's version. It comes first. */
  declare(declarations: Uint8Array): number {
    const w = this.args();
    w.bytes(declarations, "declarations");
    const r = this.run(0, false);
    return r.int();
  }

  /** Moves the client to a new connection: its first, or that of an attempt. A stream loses no packet. */
  connect(url: string, ticket: Ticket, stream: boolean): void {
    const w = this.args();
    w.string(url, "url");
    w.bytes(ticket.schema, "ticket.schema");
    w.string(ticket.room, "ticket.room");
    w.string(ticket.session, "ticket.session");
    w.string(ticket.run, "ticket.run");
    w.string(ticket.stay, "ticket.stay");
    w.float(ticket.grace, "ticket.grace");
    w.strings(ticket.urls, "ticket.urls");
    w.bool(stream, "stream");
    this.run(1, true);
  }

  /** Ends a try at the first join, and returns the pause before the next, or 0 to give up. The status is that of an HTTP refusal, or 0. */
  joinFailed(elapsed: number, status: number): number {
    const w = this.args();
    w.float(elapsed, "elapsed");
    w.int(status, "status", 64);
    const r = this.run(2, false);
    return r.float();
  }

  /** Hears when to try to resume. Answer with connect or attemptFailed. */
  onAttempt(f: (attempt: Attempt) => void): number {
    const listener = this.listen((r) => f({ url: r.string(), room: r.string(), session: r.string(), onward: r.string(), timeout: r.float() }));
    const w = this.args();
    w.uint(listener, "listener", 64);
    this.run(3, true);
    return listener;
  }

  /** Ends an attempt that got no connection. The reason is a server's refusal, or empty if none answered. */
  attemptFailed(reason: string, message: string, undelivered: boolean): void {
    const w = this.args();
    w.string(reason, "reason");
    w.string(message, "message");
    w.bool(undelivered, "undelivered");
    this.run(4, false);
  }

  /** Hands over a packet from the present connection. */
  receive(payload: Uint8Array): void {
    const w = this.args();
    w.bytes(payload, "payload");
    this.run(5, false);
  }

  /** Says that the present connection has ended. */
  dropped(): void {
    this.args();
    this.run(6, false);
  }

  /** Runs one frame. */
  update(): Contact {
    this.args();
    const r = this.run(7, true);
    return { joined: r.bool(), heard: r.bool(), resuming: r.bool() };
  }

  /** Runs one frame on empty input, for a program that is not drawing. */
  idle(): Contact {
    this.args();
    const r = this.run(8, true);
    return { joined: r.bool(), heard: r.bool(), resuming: r.bool() };
  }

  /** Reads and sends packets, and runs no frame. */
  exchange(): Contact {
    this.args();
    const r = this.run(9, true);
    return { joined: r.bool(), heard: r.bool(), resuming: r.bool() };
  }

  /** Begins to leave. Go on with exchange, and with attempts to resume, until parted, and then call close. */
  part(): void {
    this.args();
    this.run(10, true);
  }

  /** Reports whether the server has answered the goodbye, or it is too late for that. */
  parted(): boolean {
    this.args();
    const r = this.run(11, false);
    return r.bool();
  }

  /** Ends the session at once, and fails unless the server has confirmed all that was sent. */
  close(): void {
    this.args();
    this.run(12, true);
  }

  /** Is close with no goodbye, for a page that may be reloaded. It returns what follow needs. */
  unload(): number {
    this.args();
    const r = this.run(13, true);
    return r.uint();
  }

  /** Takes over from a page that was unloaded. It comes straight after the first connect. */
  follow(sent: number): void {
    const w = this.args();
    w.uint(sent, "sent", 64);
    this.run(14, false);
  }

  /** Adds delay and loss to the real network. */
  setNetwork(rtt: number, jitter: number, loss: number): void {
    const w = this.args();
    w.float(rtt, "rtt");
    w.float(jitter, "jitter");
    w.float(loss, "loss");
    this.run(15, false);
  }

  /** Sets how long a correction takes to slide in, and the distance past which it snaps. */
  setSmoothing(span: number, snap: number): void {
    const w = this.args();
    w.float(span, "span");
    w.float(snap, "snap");
    this.run(16, false);
  }

  /** Returns how the session is going. */
  stats(): Stats {
    this.args();
    const r = this.run(17, false);
    return { rtt: r.float(), drawDelay: r.float(), loss: r.float(), corrections: r.int(), wrongGuesses: r.int(), pending: r.int(), bytesReceived: r.uint(), bytesSent: r.uint(), droppedPackets: r.uint() };
  }

  /** Hears of problems that no call could fail with. */
  onWarning(f: (message: string) => void): number {
    const listener = this.listen((r) => f(r.string()));
    const w = this.args();
    w.uint(listener, "listener", 64);
    this.run(18, true);
    return listener;
  }

  /** Stops a listener's notices. */
  unsubscribe(listener: number): void {
    const w = this.args();
    w.uint(listener, "listener", 64);
    this.run(19, false);
  }

  /** Lists the entity, if it is here and of the type. */
  get(version: Version, of: number, id: ID): WordReader {
    const w = this.args();
    w.word(versions.indexOf(version));
    w.word(of);
    w.id(id);
    const r = this.run(20, false);
    return r;
  }

  /** Lists the entities of a type. */
  all(version: Version, of: number): WordReader {
    const w = this.args();
    w.word(versions.indexOf(version));
    w.word(of);
    const r = this.run(21, false);
    return r;
  }

  /** Lists those within a radius of a point in the world. */
  near(version: Version, of: number, point: Init<Vec3>, radius: number): WordReader {
    const w = this.args();
    w.word(versions.indexOf(version));
    w.word(of);
    w.vec3(point, "point");
    w.float(radius, "radius");
    const r = this.run(22, false);
    return r;
  }

  /** Lists those that this client owns. */
  owned(version: Version, of: number): WordReader {
    const w = this.args();
    w.word(versions.indexOf(version));
    w.word(of);
    const r = this.run(23, false);
    return r;
  }

  /** Returns an entity's parent, or 0. */
  parent(version: Version, id: ID): ID {
    const w = this.args();
    w.word(versions.indexOf(version));
    w.id(id);
    const r = this.run(24, false);
    return r.uint();
  }

  /** Returns an entity's pose, measured from its parent. */
  localPose(version: Version, id: ID, into?: Transform): Transform | undefined {
    const w = this.args();
    w.word(versions.indexOf(version));
    w.id(id);
    const r = this.run(25, false);
    return r.pose(into);
  }

  /** Returns an entity's pose in the world. */
  worldPose(version: Version, id: ID, into?: Transform): Transform | undefined {
    const w = this.args();
    w.word(versions.indexOf(version));
    w.id(id);
    const r = this.run(26, false);
    return r.pose(into);
  }

  /** Returns the index of an entity's type, or -1 if it is not drawn. */
  typeOf(id: ID): number {
    const w = this.args();
    w.id(id);
    const r = this.run(27, false);
    return r.int();
  }

  /** Returns what this client is to an entity. */
  role(id: ID): Role {
    const w = this.args();
    w.id(id);
    const r = this.run(28, false);
    return { owner: r.bool(), controller: r.bool(), predicted: r.bool() };
  }

  /** Reports whether this client owns an entity. */
  isOwner(id: ID): boolean {
    const w = this.args();
    w.id(id);
    const r = this.run(29, false);
    return r.bool();
  }

  /** Reports whether this client controls an entity. */
  hasControl(id: ID): boolean {
    const w = this.args();
    w.id(id);
    const r = this.run(30, false);
    return r.bool();
  }

  /** Returns the player who owns an entity, if it is here. */
  owner(id: ID): PlayerID | undefined {
    const w = this.args();
    w.id(id);
    const r = this.run(31, false);
    return r.anyPlayer();
  }

  /** Returns the player who controls an entity, if any does. */
  controller(id: ID): PlayerID | undefined {
    const w = this.args();
    w.id(id);
    const r = this.run(32, false);
    return r.anyPlayer();
  }

  /** Reports whether an entity is frozen. */
  isFrozen(id: ID): boolean {
    const w = this.args();
    w.id(id);
    const r = this.run(33, false);
    return r.bool();
  }

  /** Reports whether an entity is disabled. */
  isDisabled(id: ID): boolean {
    const w = this.args();
    w.id(id);
    const r = this.run(34, false);
    return r.bool();
  }

  /** Reports whether two entities both have groups, and share none. */
  apart(a: ID, b: ID): boolean {
    const w = this.args();
    w.id(a);
    w.id(b);
    const r = this.run(35, false);
    return r.bool();
  }

  /** Returns whether an entity is on the network. During a notice about one that has gone, it says why. */
  status(id: ID): Status {
    const w = this.args();
    w.id(id);
    const r = this.run(36, false);
    return statuses[r.int()]!;
  }

  /** Returns the tick being simulated. */
  tick(): number {
    this.args();
    const r = this.run(37, false);
    return r.uint();
  }

  /** Returns the tick, with its fraction, at which proxies are drawn. */
  drawTime(): number {
    this.args();
    const r = this.run(38, false);
    return r.float();
  }

  /** Returns the tick, with its fraction, at which predicted pawns are drawn. */
  predictTime(): number {
    this.args();
    const r = this.run(39, false);
    return r.float();
  }

  /** Returns the player that this client is. */
  player(): PlayerID {
    this.args();
    const r = this.run(40, false);
    return r.uint();
  }

  /** Returns a player's entity, or 0. */
  playerEntity(player: PlayerID): ID {
    const w = this.args();
    w.player(player);
    const r = this.run(41, false);
    return r.uint();
  }

  /** Returns a player's profile of a type, or 0. */
  profileOf(of: number, player: PlayerID): ID {
    const w = this.args();
    w.word(of);
    w.player(player);
    const r = this.run(42, false);
    return r.uint();
  }

  /** Returns the name of the room's scene, which is empty if it has none. */
  scene(): string {
    this.args();
    const r = this.run(43, false);
    return r.string();
  }

  /** Returns the scene ID that an entity was spawned with, which is empty if it has none. */
  sceneID(id: ID): string {
    const w = this.args();
    w.id(id);
    const r = this.run(44, false);
    return r.string();
  }

  /** Returns the entity with a scene ID, or 0. */
  sceneEntity(sceneID: string): ID {
    const w = this.args();
    w.string(sceneID, "sceneID");
    const r = this.run(45, false);
    return r.uint();
  }

  /** Sets the input of a pawn that this client controls. */
  setInput<Input>(of: number, id: ID, input: Init<Input> | undefined, inputCodec: Codec<Input>): void {
    const w = this.args();
    w.word(of);
    w.id(id);
    inputCodec.write(w, input);
    this.run(46, false);
  }

  /** Sends an event. If called is set, it is about the entity. The target is that of the wire format. */
  send<Event>(of: number, called: boolean, id: ID, target: number, player: PlayerID, group: string, team: number, event: Init<Event> | undefined, eventCodec: Codec<Event>): void {
    const w = this.args();
    w.word(of);
    w.bool(called, "called");
    w.id(id);
    w.uint(target, "target", 64);
    w.player(player);
    w.string(group, "group");
    w.int(team, "team", 64);
    eventCodec.write(w, event);
    this.run(47, true);
  }

  /** Makes an entity that this client owns. */
  spawn<State>(of: number, parent: ID, state: Init<State> | undefined, stateCodec: Codec<State>): ID {
    const w = this.args();
    w.word(of);
    w.id(parent);
    stateCodec.write(w, state);
    const r = this.run(48, true);
    return r.uint();
  }

  /** Returns the state of an entity that this client may edit. */
  borrow<State>(of: number, id: ID, stateCodec: Codec<State>): State {
    const w = this.args();
    w.word(of);
    w.id(id);
    const r = this.run(49, false);
    return stateCodec.read(r, stateCodec.zero());
  }

  /** Sets the state of an entity that this client owns. */
  edit<State>(of: number, id: ID, state: Init<State> | undefined, stateCodec: Codec<State>): void {
    const w = this.args();
    w.word(of);
    w.id(id);
    stateCodec.write(w, state);
    this.run(50, true);
  }

  /** Asks the server to end an entity that this client owns. */
  destroy(id: ID): void {
    const w = this.args();
    w.id(id);
    this.run(51, true);
  }

  /** Marks this tick's change of an entity's pose as a jump. */
  teleport(id: ID): void {
    const w = this.args();
    w.id(id);
    this.run(52, true);
  }

  /** Makes an entity the child of another, or of none. */
  setParent(id: ID, parent: ID): void {
    const w = this.args();
    w.id(id);
    w.id(parent);
    this.run(53, true);
  }

  /** Stops all work on an entity, once its state has been sent. */
  freeze(id: ID): void {
    const w = this.args();
    w.id(id);
    this.run(54, true);
  }

  /** Undoes freeze. */
  thaw(id: ID): void {
    const w = this.args();
    w.id(id);
    this.run(55, true);
  }

  /** Stops an entity's Move and simulation. */
  disable(id: ID): void {
    const w = this.args();
    w.id(id);
    this.run(56, true);
  }

  /** Undoes disable. */
  enable(id: ID): void {
    const w = this.args();
    w.id(id);
    this.run(57, true);
  }

  /** Asks for a transferable entity. */
  requestOwnership(id: ID): void {
    const w = this.args();
    w.id(id);
    this.run(58, true);
  }

  /** Makes a player an entity's controller. */
  assignControl(id: ID, player: PlayerID): void {
    const w = this.args();
    w.id(id);
    w.player(player);
    this.run(59, true);
  }

  /** Takes control of an entity from whoever has it. */
  revokeControl(id: ID): void {
    const w = this.args();
    w.id(id);
    this.run(60, true);
  }

  /** Makes this client the controller of an entity that it owns. */
  takeControl(id: ID): void {
    const w = this.args();
    w.id(id);
    this.run(61, true);
  }

  /** Undoes takeControl. */
  releaseControl(id: ID): void {
    const w = this.args();
    w.id(id);
    this.run(62, true);
  }

  /** Calls a function that the game declares with wasm.Func. */
  invoke<Argument, Result>(name: string, argument: Init<Argument> | undefined, argumentCodec: Codec<Argument>, resultCodec: Codec<Result>): Result {
    const w = this.args();
    w.string(name, "name");
    argumentCodec.write(w, argument);
    const r = this.run(63, true);
    return resultCodec.read(r, resultCodec.zero());
  }

  /** Hears events of a type. */
  on<Event>(of: number, eventCodec: Codec<Event>, f: (event: Event, origin: Origin) => void): number {
    const listener = this.listen((r) => f(eventCodec.read(r, eventCodec.zero()), { player: r.uint(), entity: r.uint(), tick: r.uint(), predicted: r.bool() }));
    const w = this.args();
    w.uint(listener, "listener", 64);
    w.word(of);
    this.run(64, true);
    return listener;
  }

  /** Hears of each entity that appears, and at once of those that are there. */
  onSpawn<State>(of: number, stateCodec: Codec<State>, f: (id: ID, state: State) => void): number {
    const listener = this.listen((r) => f(r.uint(), stateCodec.read(r, stateCodec.zero())));
    const w = this.args();
    w.uint(listener, "listener", 64);
    w.word(of);
    this.run(65, true);
    return listener;
  }

  /** Hears of each entity that goes, with its last state. */
  onDestroy<State>(of: number, stateCodec: Codec<State>, f: (id: ID, state: State) => void): number {
    const listener = this.listen((r) => f(r.uint(), stateCodec.read(r, stateCodec.zero())));
    const w = this.args();
    w.uint(listener, "listener", 64);
    w.word(of);
    this.run(66, true);
    return listener;
  }

  /** Is onDestroy without the state, for dropping what is kept for an entity. */
  onGone(of: number, f: (id: ID) => void): number {
    const listener = this.listen((r) => f(r.uint()));
    const w = this.args();
    w.uint(listener, "listener", 64);
    w.word(of);
    this.run(67, true);
    return listener;
  }

  /** Hears when drawing reaches a change of an entity. */
  onChange<State>(of: number, stateCodec: Codec<State>, f: (id: ID, old: State, now: State) => void): number {
    const listener = this.listen((r) => f(r.uint(), stateCodec.read(r, stateCodec.zero()), stateCodec.read(r, stateCodec.zero())));
    const w = this.args();
    w.uint(listener, "listener", 64);
    w.word(of);
    this.run(68, true);
    return listener;
  }

  /** Hears when this client's role towards an entity changes, and at once where it has one. */
  onRole(of: number, f: (id: ID, old: Role, now: Role) => void): number {
    const listener = this.listen((r) => f(r.uint(), { owner: r.bool(), controller: r.bool(), predicted: r.bool() }, { owner: r.bool(), controller: r.bool(), predicted: r.bool() }));
    const w = this.args();
    w.uint(listener, "listener", 64);
    w.word(of);
    this.run(69, true);
    return listener;
  }

  /** Hears when an entity joins the network or leaves it, and at once of those on it. */
  onAttach(of: number, f: (id: ID, attached: boolean) => void): number {
    const listener = this.listen((r) => f(r.uint(), r.bool()));
    const w = this.args();
    w.uint(listener, "listener", 64);
    w.word(of);
    this.run(70, true);
    return listener;
  }

  /** Hears when an entity is frozen or thawed. */
  onFreeze(of: number, f: (id: ID, frozen: boolean) => void): number {
    const listener = this.listen((r) => f(r.uint(), r.bool()));
    const w = this.args();
    w.uint(listener, "listener", 64);
    w.word(of);
    this.run(71, true);
    return listener;
  }

  /** Hears when the room loads a scene, and at once if it has one. Answer with sceneReady. */
  onScene(f: (load: number, name: string) => void): number {
    const listener = this.listen((r) => f(r.uint(), r.string()));
    const w = this.args();
    w.uint(listener, "listener", 64);
    this.run(72, true);
    return listener;
  }

  /** Says that a scene is loaded. */
  sceneReady(load: number): void {
    const w = this.args();
    w.uint(load, "load", 64);
    this.run(73, false);
  }

  /** Hears of each entity of this scene that is destroyed. */
  onSceneDestroy(f: (sceneID: string) => void): number {
    const listener = this.listen((r) => f(r.string()));
    const w = this.args();
    w.uint(listener, "listener", 64);
    this.run(74, true);
    return listener;
  }

  /** Hears of each prediction that proves wrong. */
  onCorrection(f: (correction: Correction) => void): number {
    const listener = this.listen((r) => f({ entity: r.uint(), tick: r.uint(), field: r.string(), distance: r.float(), guessed: r.uint() }));
    const w = this.args();
    w.uint(listener, "listener", 64);
    this.run(75, true);
    return listener;
  }

  /** Hears when the server refuses or amends what this client did. */
  onRefusal(f: (id: ID, reason: string) => void): number {
    const listener = this.listen((r) => f(r.uint(), r.string()));
    const w = this.args();
    w.uint(listener, "listener", 64);
    this.run(76, true);
    return listener;
  }

  /** Hears when the player has been moved to a room, before its entities appear. */
  onTransfer(f: (room: string) => void): number {
    const listener = this.listen((r) => f(r.string()));
    const w = this.args();
    w.uint(listener, "listener", 64);
    this.run(77, true);
    return listener;
  }

  /** Hears when the room has been restored after a crash. */
  onRestore(f: () => void): number {
    const listener = this.listen(() => f());
    const w = this.args();
    w.uint(listener, "listener", 64);
    this.run(78, true);
    return listener;
  }

  /** Hears what becomes of each question of a type. The code is empty if it was answered, and else refused or outcome-unknown. */
  onOutcome<Result>(of: number, resultCodec: Codec<Result>, f: (question: number, code: string, message: string, answer: Result) => void): number {
    const listener = this.listen((r) => f(r.uint(), r.string(), r.string(), resultCodec.read(r, resultCodec.zero())));
    const w = this.args();
    w.uint(listener, "listener", 64);
    w.word(of);
    this.run(79, true);
    return listener;
  }

  /** Asks the server a question, under a number of the caller's choosing. Call onOutcome first. */
  ask<Event>(of: number, question: number, event: Init<Event> | undefined, eventCodec: Codec<Event>): void {
    const w = this.args();
    w.word(of);
    w.uint(question, "question", 64);
    eventCodec.write(w, event);
    this.run(80, true);
  }

  /** Hears the questions of a type, in place of any earlier listener. Answer each with reply or refuse. */
  onQuestion<Event>(of: number, eventCodec: Codec<Event>, f: (question: number, event: Event, origin: Origin) => void): number {
    const listener = this.listen((r) => f(r.uint(), eventCodec.read(r, eventCodec.zero()), { player: r.uint(), entity: r.uint(), tick: r.uint(), predicted: r.bool() }));
    const w = this.args();
    w.uint(listener, "listener", 64);
    w.word(of);
    this.run(81, true);
    return listener;
  }

  /** Answers a question. */
  reply<Result>(question: number, answer: Init<Result> | undefined, resultCodec: Codec<Result>): void {
    const w = this.args();
    w.uint(question, "question", 64);
    resultCodec.write(w, answer);
    this.run(82, true);
  }

  /** Refuses a question, or says that its outcome is unknown. */
  refuse(question: number, unknown: boolean, why: string): void {
    const w = this.args();
    w.uint(question, "question", 64);
    w.bool(unknown, "unknown");
    w.string(why, "why");
    this.run(83, true);
  }

  /** Has this client hear an event after some play, and returns the timer. */
  after<Event>(of: number, delay: number, event: Init<Event> | undefined, eventCodec: Codec<Event>): number {
    const w = this.args();
    w.word(of);
    w.float(delay, "delay");
    eventCodec.write(w, event);
    const r = this.run(84, false);
    return r.uint();
  }

  /** Stops a timer. */
  cancel(timer: number): void {
    const w = this.args();
    w.uint(timer, "timer", 64);
    this.run(85, false);
  }

  /** Hears of every tick, before its inputs are read. */
  onTick(f: (step: Step) => void): number {
    const listener = this.listen((r) => f({ tick: r.uint(), dt: r.float(), self: r.uint(), first: r.bool(), missing: r.bool() }));
    const w = this.args();
    w.uint(listener, "listener", 64);
    this.run(86, true);
    return listener;
  }

  /** Lends the state of each entity that this client owns, on every tick. */
  onSimulate<State>(of: number, stateCodec: Codec<State>, f: (state: State, step: Step) => void): number {
    const listener = this.listen((r) => f(stateCodec.read(r, stateCodec.zero()), { tick: r.uint(), dt: r.float(), self: r.uint(), first: r.bool(), missing: r.bool() }));
    const w = this.args();
    w.uint(listener, "listener", 64);
    w.word(of);
    this.run(87, true);
    return listener;
  }

  /** Lends a pawn's state whenever its Move is due. Only a game from a schema file allows it. */
  setMove<State, Input>(of: number, stateCodec: Codec<State>, inputCodec: Codec<Input>, f: (state: State, step: Step, input: Input) => void): number {
    const listener = this.listen((r) => f(stateCodec.read(r, stateCodec.zero()), { tick: r.uint(), dt: r.float(), self: r.uint(), first: r.bool(), missing: r.bool() }, inputCodec.read(r, inputCodec.zero())));
    const w = this.args();
    w.uint(listener, "listener", 64);
    w.word(of);
    this.run(88, true);
    return listener;
  }

  /** Hears of every tick that is run or replayed, after its moves. Only a game from a schema file allows it. */
  setAfterMoves(f: (step: Step) => void): number {
    const listener = this.listen((r) => f({ tick: r.uint(), dt: r.float(), self: r.uint(), first: r.bool(), missing: r.bool() }));
    const w = this.args();
    w.uint(listener, "listener", 64);
    this.run(89, true);
    return listener;
  }

  /** Lists the entities of a type that this client is simulating in that tick. */
  simulated(of: number): WordReader {
    const w = this.args();
    w.word(of);
    const r = this.run(90, false);
    return r;
  }

  /** Sets the state of one of those. */
  putSimulated<State>(of: number, id: ID, state: Init<State> | undefined, stateCodec: Codec<State>): void {
    const w = this.args();
    w.word(of);
    w.id(id);
    stateCodec.write(w, state);
    this.run(91, true);
  }

  /** Thaws an entity that this client owns or predicts, and reports whether it is now one of those. */
  wake(id: ID): boolean {
    const w = this.args();
    w.id(id);
    const r = this.run(92, true);
    return r.bool();
  }

  /** Sends an event about one of those. */
  emitAbout<Event>(id: ID, of: number, event: Init<Event> | undefined, eventCodec: Codec<Event>): void {
    const w = this.args();
    w.id(id);
    w.word(of);
    eventCodec.write(w, event);
    this.run(93, true);
  }

  /** Sets the state that is lent. Without this call it stays as it was. */
  giveBack<State>(state: Init<State> | undefined, stateCodec: Codec<State>): void {
    const w = this.args();
    stateCodec.write(w, state);
    this.run(94, true);
  }

  /** Sends an event about the entity whose state is lent. */
  emit<Event>(of: number, event: Init<Event> | undefined, eventCodec: Codec<Event>): void {
    const w = this.args();
    w.word(of);
    eventCodec.write(w, event);
    this.run(95, true);
  }

  /** Spawns a pawn from the Move that is running. */
  launch<State>(of: number, state: Init<State> | undefined, stateCodec: Codec<State>): void {
    const w = this.args();
    w.word(of);
    stateCodec.write(w, state);
    this.run(96, true);
  }

  /** Returns the next of the numbers, from 0 to below 1, that every peer has for an entity and this tick. 0 stands for the lent one. */
  random(id: ID): number {
    const w = this.args();
    w.id(id);
    const r = this.run(97, false);
    return r.float();
  }
}
