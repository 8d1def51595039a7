import { KnightService } from "@puzzled/api/knight";
import type { ServiceDefinition } from "@puzzled/rpc/service";
import { KNIGHT_LIMITS } from "../engine/limits.js";

export { squareName } from "../engine/board/square.js";
export { readPairs } from "../formats/pairs.js";

export const knightService: ServiceDefinition<typeof KnightService, typeof KNIGHT_LIMITS> = {
  name: "knight",
  descriptor: KnightService,
  limits: KNIGHT_LIMITS,
  worker: new URL("./knight-service.worker.js", import.meta.url),
  loadHandlers: async () => (await import("./handlers.js")).handlers,
  quickFirst: true,
  streamingForms: {
    getPath: "StreamPath",
    countWalks: "StreamWalkCount",
    getDistanceMap: "StreamDistanceMap",
    findTour: "StreamTour",
    getMatrix: "StreamMatrix",
    getPicture: "StreamPicture",
  },
};
