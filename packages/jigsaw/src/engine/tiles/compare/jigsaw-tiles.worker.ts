import { workerData } from "node:worker_threads";
import { type BlockPlan, compareNextBlock, waitUntilOpen } from "./blocks.js";
import { createTileKernel } from "./kernel.js";

const { plan, table }: { plan: BlockPlan; table: number } = workerData;
const kernel = createTileKernel(plan.kernel);
waitUntilOpen(plan);
while (compareNextBlock(plan, kernel, table));
