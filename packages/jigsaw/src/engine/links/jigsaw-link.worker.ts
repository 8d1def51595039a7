import { workerData } from "node:worker_threads";
import { type LinkPlan, LinkWork } from "./link-work.js";

const { plan, table }: { plan: LinkPlan; table: number } = workerData;
new LinkWork(plan, table).help();
