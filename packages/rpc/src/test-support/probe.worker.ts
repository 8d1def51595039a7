import { Probe } from "../gen/testing/probe_pb.js";
import { runOnWorker } from "../worker/index.js";
import { handlers } from "./probe.js";

export default runOnWorker(Probe, handlers);
