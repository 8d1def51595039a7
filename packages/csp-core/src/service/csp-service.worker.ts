import { CspService } from "@puzzled/api/csp";
import { runOnWorker } from "@puzzled/rpc/worker";
import { handlers } from "./handlers.js";

export default runOnWorker(CspService, handlers);
