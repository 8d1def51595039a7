// Published as `puzzled/proto/csp`.
export * from "./gen/puzzled/csp/v1/csp_pb.js";
export * from "./gen/puzzled/csp/v1/model_pb.js";
export * from "./gen/puzzled/csp/v1/problem_pb.js";
