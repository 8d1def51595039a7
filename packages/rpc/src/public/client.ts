// Published as `puzzled/client`.
export { type CallOptions, type Client, type Connection, type ConnectOptions, connect } from "../client/index.js";
export { type ErrorFacts, PuzzledError, type StatusName } from "../core/index.js";
export { CspService } from "../gen/puzzled/csp/v1/csp_pb.js";
export { GatewayService } from "../gen/puzzled/gateway/v1/gateway_pb.js";
export { JigsawService } from "../gen/puzzled/jigsaw/v1/jigsaw_pb.js";
export { KnightService } from "../gen/puzzled/knight/v1/knight_pb.js";
