import { runService } from "@puzzled/rpc/host";
import { settingsLines } from "@puzzled/text";
import { knightService } from "./index.js";

void runService(knightService, settingsLines);
