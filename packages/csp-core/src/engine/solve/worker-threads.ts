import type { Worker } from "node:worker_threads";
import type { Stop } from "@puzzled/runtime";
import type { Model } from "../model/types.js";
import type { CheckedAssignment } from "./incumbent.js";
import type { Run } from "./options.js";
import { isMemoryRefusal } from "./portfolio.js";
import type { Report, Update, WorkerTask } from "./worker-protocol.js";

/** A thread's own heap and code. */
const THREAD_BYTES = 32 * 2 ** 20;
/** How long to wait for the workers' best assignments, once the search is over. */
const LAST_REPORT_MS = 40;

/** The threads that search beside the calling one. Their reports arrive only when the event loop turns. */
export class WorkerThreads {
  /** The best bound that any of them has proved. */
  bound = -Infinity;
  private readonly workers: Worker[] = [];
  private readonly lastReports: Promise<readonly Int32Array[]>[] = [];
  /** Each worker's newest solution, by its index. A newer one is always better. */
  private readonly unread = new Map<number, Int32Array>();
  private readonly stepCounts: BigInt64Array;
  private readonly stop: Stop;
  private sent: { solution: CheckedAssignment | undefined; bound: number } = { solution: undefined, bound: -Infinity };
  private failure: Error | undefined;

  /** Starts as many as `run.threads` allows and there is memory for, each with `bytes` for its model and searches. */
  constructor(model: Model, run: Run, bytes: number) {
    const { Worker } = process.getBuiltinModule("node:worker_threads");
    this.stop = run.stop.within(Infinity);
    this.stepCounts = new BigInt64Array(new SharedArrayBuffer(run.threads * BigInt64Array.BYTES_PER_ELEMENT));
    const { algorithm, freeSearch, seed, steps } = run;
    const common = { model, algorithm, freeSearch, seed, steps, bytes, stepCounts: this.stepCounts };
    for (let workerIndex = 1; workerIndex < run.threads && tryToReserve(run, THREAD_BYTES + bytes); workerIndex++) {
      const workerData: WorkerTask = { ...common, workerIndex, stop: this.stop.share() };
      // Flags such as --input-type are for the program's own entry, and a worker would refuse them.
      this.listen(
        workerIndex,
        new Worker(new URL("./csp-helper.worker.js", import.meta.url), { workerData, execArgv: [] }),
      );
    }
  }

  get count(): number {
    return this.workers.length;
  }

  get steps(): number {
    return this.stepCounts.reduce((total, count) => total + Number(count), 0);
  }

  /** The solutions that have come in since the last call, still unchecked. */
  takeSolutions(): Int32Array[] {
    if (this.failure !== undefined) throw this.failure;
    const solutions = [...this.unread.values()];
    this.unread.clear();
    return solutions;
  }

  /** Sends the workers whichever of the best solution and bound they have not been sent. */
  update(solution: CheckedAssignment | undefined, bound: number): void {
    const news = solution === this.sent.solution ? undefined : solution;
    if (news === undefined && bound === this.sent.bound) return;
    this.sent = { solution, bound };
    const update: Update = { solution: news && { values: news.values, cost: news.verdict.cost }, bound };
    for (const worker of this.workers) worker.postMessage(update);
  }

  /** Stops the workers, and returns the best assignments of those that answer promptly. */
  async finish(): Promise<Int32Array[]> {
    this.stop.request();
    let timer: NodeJS.Timeout | undefined;
    const timeout = new Promise<Int32Array[]>((resolve) => {
      timer = setTimeout(() => resolve([]), LAST_REPORT_MS);
    });
    const reports = await Promise.all(this.lastReports.map((report) => Promise.race([report, timeout])));
    clearTimeout(timer);
    return [...this.takeSolutions(), ...reports.flat()];
  }

  close(): void {
    this.stop.request();
    for (const worker of this.workers) void worker.terminate();
  }

  private listen(workerIndex: number, worker: Worker): void {
    this.workers.push(worker);
    worker.on("error", (error: Error) => {
      this.failure = error;
    });
    this.lastReports.push(
      new Promise((resolve) => {
        worker.on("message", ({ assignments, bound, last }: Report) => {
          this.bound = Math.max(this.bound, bound);
          if (last) resolve(assignments);
          else if (assignments.length > 0) this.unread.set(workerIndex, assignments[0]);
        });
      }),
    );
  }
}

function tryToReserve(run: Run, bytes: number): boolean {
  try {
    run.reserve(bytes);
    return true;
  } catch (error) {
    if (isMemoryRefusal(error)) return false;
    throw error;
  }
}
