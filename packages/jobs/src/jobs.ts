import { JobService } from "@puzzled/api/jobs";
import type { Route, Telemetry } from "@puzzled/rpc/server";
import { toPuzzledError } from "@puzzled/runtime";
import { Repository } from "./lifecycle/repository.js";
import type { JobLimits } from "./limits.js";
import { Dispatcher } from "./run/dispatcher.js";
import { startJanitor } from "./run/janitor.js";
import { Loop } from "./run/loop.js";
import { Monitor } from "./run/monitor.js";
import type { Solvers } from "./run/solvers.js";
import { JobHandlers } from "./service/job-service.js";
import type { JobStore } from "./store/store.js";

/** How often the store is checked, so that a fault shows while no job needs it. */
const CHECK_MS = 5000;

export interface JobsOptions {
  store: JobStore;
  limits: JobLimits;
  solvers: Solvers;
  telemetry: Telemetry;
}

/** One gateway's part in the jobs. */
export interface Jobs {
  route: Route;
  /** Hands the running jobs back to the queue and ends every Watch. The other methods go on working. */
  drain(): Promise<void>;
  close(): Promise<void>;
}

/** Starts serving and running the store's jobs. A store that is out of reach fails only the calls that need it. */
export function startJobs({ store, limits, solvers, telemetry }: JobsOptions): Jobs {
  const repository = new Repository(store, limits);
  const monitor = new Monitor(telemetry, repository.writeFaults);
  repository.onWrite.push((revision) => monitor.wrote(revision));
  const dispatcher = new Dispatcher(repository, solvers, monitor);
  const handlers = new JobHandlers(repository, solvers, dispatcher);
  const janitor = startJanitor(repository, monitor);
  const checker = new Loop(
    async () => monitor.sawCheck(await store.check().then(() => undefined, toPuzzledError)),
    CHECK_MS,
  );

  let draining: Promise<void> | undefined;
  function drain(): Promise<void> {
    void janitor.stop();
    void checker.stop();
    draining ??= dispatcher.stop().then(() => handlers.endWatches());
    return draining;
  }
  return {
    route: {
      service: JobService,
      invoke: (call) => handlers[call.method.localName as keyof typeof JobService.method](call),
    },
    drain,
    async close() {
      await drain();
      await store.records.close();
    },
  };
}
