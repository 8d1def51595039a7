import type { BenchOptions } from "./harness.js";
import { chaos } from "./jobs/chaos.js";
import { latency, viewers } from "./jobs/large-job.js";
import { listing, throughput } from "./jobs/many-jobs.js";
import { startStores } from "./jobs/stores.js";

export async function run(options: BenchOptions): Promise<void> {
  const stores = await startStores(options);
  try {
    // Small jobs and listings never reach a bucket, so they leave out the last kind of store.
    if (options.wants("latency")) await latency(options, stores.kinds);
    if (options.wants("viewers")) await viewers(options, stores.kinds);
    if (options.wants("throughput")) await throughput(stores.kinds.slice(0, 2));
    if (options.wants("listing")) await listing(stores.kinds.slice(0, 2), stores.postgres);
    if (options.wants("chaos")) await chaos(options, stores);
  } finally {
    await stores.close();
  }
}
