// What a server and the gateway are built from.
export { Channel } from "../client/channel.js";
export { clientOf } from "../client/connection.js";
export type { ClientTls } from "../client/tls.js";
export { isLoopback, joinHostPort, splitHostPort } from "../wire/addresses.js";
export { AsyncQueue } from "../wire/async-queue.js";
export {
  abortError,
  CANCELLED,
  type Call,
  DEADLINE_EXCEEDED,
  type Invoke,
  isEndToEnd,
  type Metadata,
  metadataValue,
  onAbort,
  untilAborted,
  WAITING_HEADER,
  withMetadata,
} from "../wire/call.js";
export { CallController, type CallSignal } from "../wire/call-signal.js";
export { decodeRequest, encode, invokerOf, type LightHandlers } from "../wire/codec.js";
export { encodeChunk } from "../wire/encode-chunk.js";
export { enveloped } from "../wire/envelopes.js";
export { checkFew, contentOf, fewFieldsOf, fieldsOf, splitOff, withField } from "../wire/fields.js";
export { codeNumber, detailsOf, encodeStatus, factsAsText, isBrokenConnection, statusMessage } from "../wire/status.js";
export { type RequestAdmission, SMALL_MESSAGE_BYTES } from "./admission.js";
export { ANONYMOUS, CALLER_HEADER, CALLER_NAME, callerOf, NO_FREE_WORKER, NO_WAIT_HEADER } from "./callers.js";
export { Certificates } from "./certificates.js";
export { FairQueue } from "./fair-queue.js";
export { HEALTH_HEADERS } from "./health.js";
export { serviceLabels } from "./metrics.js";
export { BACKEND_TOKEN_REFUSED, isBusy, isRefusal } from "./refusals.js";
export { RequestReader } from "./request-reader.js";
export { ResponseWriter, SLICE_BYTES } from "./response-writer.js";
export { type IncomingCall, type Route, Router } from "./router.js";
export { PuzzledServer } from "./server.js";
export { SERVER_LIMITS, type ServerSettings } from "./settings.js";
export { REQUEST_ID, Telemetry, type TelemetrySettings } from "./telemetry.js";
export type { Token } from "./tokens.js";
export { WorkerService } from "./worker-service.js";
