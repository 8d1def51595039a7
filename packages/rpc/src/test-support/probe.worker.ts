import { Probe } from "@puzzled/api/gen/testing/probe";
import { runOnWorker } from "../worker/index.js";
import { handlers } from "./probe.js";

export default runOnWorker(Probe, handlers);
