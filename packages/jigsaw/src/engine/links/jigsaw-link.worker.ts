import { parentPort, workerData } from "node:worker_threads";
import { type LinkPlan, LinkWork } from "./link-work.js";
import { type ScoutPlan, scoutRows } from "./scout.js";

const { plan, table }: { plan: LinkPlan; table: number } = workerData;
new LinkWork(plan, table).help();
// The first message either makes this thread the scout, or lets it go.
parentPort?.once("message", (scouting: ScoutPlan | null) => scouting && scoutRows(scouting));
