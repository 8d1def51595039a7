// How a service is written, and how it is called in the same process. It loads no gRPC.
export type { CallOptions, Client } from "./client.js";
export type { AnyService, CallContext, Handlers, ServiceDefinition, Stream } from "./definition.js";
export { createLocalClient, type LocalOptions } from "./local.js";
export { busy, MemoryBudget, Reservation, type SharedReservation } from "./memory.js";
export { MAX_REPLY_BYTES, mapStream, pathOf, replyTooLarge, single, streamsIn, streamsOut } from "./methods.js";
export { availableCpus, availableMemory } from "./resources.js";
