import { KnightService } from "@puzzled/api/knight";
import { runOnWorker } from "@puzzled/rpc/worker";
import { handlers } from "./handlers.js";

export default runOnWorker(KnightService, handlers);
