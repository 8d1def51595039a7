import { JigsawService } from "@puzzled/api/jigsaw";
import { runOnWorker } from "@puzzled/rpc/worker";
import { handlers } from "./handlers.js";

export default runOnWorker(JigsawService, handlers);
