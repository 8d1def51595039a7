import { runService } from "@puzzled/rpc/host";
import { settingsLines } from "@puzzled/text";
import { cspService } from "./index.js";

void runService(cspService, settingsLines);
