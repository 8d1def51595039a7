import { JigsawService } from "@puzzled/api/jigsaw";
import type { ServiceDefinition } from "@puzzled/rpc/service";
import { JIGSAW_LIMITS } from "../engine/limits.js";

export const jigsawService: ServiceDefinition<typeof JigsawService, typeof JIGSAW_LIMITS> = {
  name: "jigsaw",
  descriptor: JigsawService,
  limits: JIGSAW_LIMITS,
  worker: new URL("./jigsaw-service.worker.js", import.meta.url),
  loadHandlers: async () => (await import("./handlers.js")).handlers,
  streamingForms: { solve: "Reconstruct" },
};
