import type { Repository } from "../lifecycle/repository.js";
import { Revision } from "../lifecycle/revision.js";
import { type JobRecord, Phase } from "../store/record.js";
import { Loop } from "./loop.js";
import type { Monitor } from "./monitor.js";

const POLL_MS = 500;
const RECORDS_PER_PASS = 32;

/** Queues again the jobs of gateways that have died, and removes expired jobs and abandoned uploads. Every gateway has one. */
export function startJanitor(repository: Repository, monitor: Monitor): Loop {
  const { records, limits } = repository;

  async function tidy(record: JobRecord): Promise<void> {
    if (record.phase === Phase.HELD) {
      // No gateway can renew a lease while the store is down, so each gets the time to do so afterwards.
      if (monitor.secondsSinceOutage < record.leaseSeconds) return;
      await repository.write(new Revision(record).lose("its gateway was lost", limits));
    } else if (record.phase === Phase.DELETING || (await repository.write(new Revision(record).delete()))) {
      await repository.purge(record.job.id);
    }
  }

  async function pass(): Promise<void> {
    const [overdue, usage] = await Promise.all([records.overdue(RECORDS_PER_PASS), records.usage()]);
    monitor.sawUsage(usage);
    const outcomes = await Promise.allSettled(overdue.map(tidy));
    const failed = outcomes.find((outcome) => outcome.status === "rejected");
    if (failed) monitor.tidyingFailed(failed.reason);
    else if (overdue.length === RECORDS_PER_PASS && overdue.some(({ phase }) => phase !== Phase.HELD)) loop.wake();
  }

  const loop: Loop = new Loop(() => pass().catch((error) => monitor.storeFailed(error)), POLL_MS);
  return loop;
}
