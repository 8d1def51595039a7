import { runService } from "@puzzled/rpc/host";
import { settingsLines } from "@puzzled/text";
import { jigsawService } from "./index.js";

void runService(jigsawService, settingsLines);
