// Published as `puzzled/client`.

export { CspService } from "@puzzled/api/csp";
export { GatewayService } from "@puzzled/api/gateway";
export { JigsawService } from "@puzzled/api/jigsaw";
export { JobService } from "@puzzled/api/jobs";
export { KnightService } from "@puzzled/api/knight";
export { type ErrorFacts, PuzzledError, type StatusName } from "@puzzled/runtime";
export { type CallOptions, type Client, type Connection, type ConnectOptions, connect } from "../client/index.js";
