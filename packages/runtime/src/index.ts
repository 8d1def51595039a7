// What engines and servers both need. It loads neither protobuf nor gRPC.
export {
  CancelledError,
  ConflictError,
  DeadlineError,
  type ErrorFacts,
  InputError,
  messageOf,
  type PackedError,
  PuzzledError,
  packError,
  ResourceError,
  STATUS_NAMES,
  type StatusName,
  toPuzzledError,
  unpackError,
} from "./errors.js";
export { fromPrintable, printable, printableLines, quote } from "./escape.js";
export { fileError } from "./file-error.js";
export {
  checkLimit,
  defineLimits,
  type Limit,
  type LimitTable,
  type LimitValues,
  limitExceeded,
  resolveLimits,
} from "./limits.js";
export { luby } from "./luby.js";
export { flagOf, option, withFields, withFlags } from "./option-names.js";
export { Random } from "./random.js";
export { WeightedScheduler } from "./scheduler.js";
export { type Cancellable, now, type SharedStop, Stop, stopOf, yieldToEventLoop } from "./stop.js";
export { type Work, WorkMeter } from "./work.js";
