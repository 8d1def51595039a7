import { crowd } from "./gateway/crowd.js";
import { overDistance, remoteCommand } from "./gateway/distance.js";
import { soak } from "./gateway/soak.js";
import { stalledReader, throughput } from "./gateway/throughput.js";
import type { BenchOptions } from "./harness.js";

export async function run(options: BenchOptions): Promise<void> {
  if (options.wants("throughput")) await throughput(options);
  if (options.wants("distance")) await overDistance(options, false);
  if (options.wants("distance-tls")) await overDistance(options, true);
  if (options.wants("remote")) await remoteCommand(options);
  if (options.wants("stall")) await stalledReader();
  if (options.wants("crowd")) await crowd(options);
  if (options.wants("soak")) await soak(options);
}
