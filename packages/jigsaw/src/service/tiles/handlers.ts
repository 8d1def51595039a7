// The RPCs for picture tiles. Their code is loaded by the first such call, so that contour commands start no slower.
import type { JigsawService } from "@puzzled/api/jigsaw";
import type { Handlers } from "@puzzled/rpc/service";
import type { JigsawLimits } from "../../engine/limits.js";

type TileMethod = "rebuildTiles" | "rebuildTilesUpload" | "generateTiles" | "checkTiles";

export const tileHandlers: Pick<Handlers<typeof JigsawService, JigsawLimits>, TileMethod> = {
  async *rebuildTiles({ source, options }, context) {
    yield* (await import("./rebuild.js")).rebuild([{ source, options, last: true }], context);
  },

  async *rebuildTilesUpload(requests, context) {
    yield* (await import("./rebuild.js")).rebuild(requests, context);
  },

  async *generateTiles(request, context) {
    yield* (await import("./generate.js")).generate(request, context);
  },

  async checkTiles(request, context) {
    return (await import("./check.js")).check(request, context);
  },
};
