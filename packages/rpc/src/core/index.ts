// What engines and servers both need. It loads neither protobuf nor gRPC.
export {
  type ErrorFacts,
  InputError,
  messageOf,
  type PackedError,
  PuzzledError,
  packError,
  STATUS_NAMES,
  type StatusName,
  toPuzzledError,
  unpackError,
} from "./errors.js";
export { csvField, escapeXml, printable, quote } from "./escape.js";
export {
  checkLimit,
  defineLimits,
  flagOf,
  type Limit,
  type LimitTable,
  type LimitValues,
  limitExceeded,
  resolveLimits,
} from "./limits.js";
export { Random } from "./random.js";
export { now, type SharedStop, Stop, yieldToEventLoop } from "./stop.js";
