// Published as `puzzled/proto/jigsaw`.
export * from "./gen/puzzled/jigsaw/v1/jigsaw_pb.js";
export * from "./gen/puzzled/jigsaw/v1/tiles_pb.js";
