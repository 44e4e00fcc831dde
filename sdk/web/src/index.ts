// The web client of Dunlin. Start at connect.
export { type Audience, toAll, toController, toGroup, toOthers, toOwner, toPlayer, toServer } from "./audience.js";
export type { Correction, Origin, Step, Unsubscribe } from "./callbacks.js";
export { type Client, connect, type Network, type Options, type Stats } from "./client.js";
export type { Transport } from "./connection.js";
export { Disconnect, DunlinError, type ErrorCode, type Reason } from "./errors.js";
export * from "./game.js";
export { type Listing, rooms } from "./join.js";
export type { Reader } from "./reader.js";
export type { ViewPool, Views } from "./views.js";
export type { Role, Status } from "./world.js";
