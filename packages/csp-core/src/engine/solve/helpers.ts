import type { Worker } from "node:worker_threads";
import type { Stop } from "@puzzled/runtime";
import type { Model } from "../model/types.js";
import type { HelperTask, Offer, Report } from "./helper-protocol.js";
import type { Judged } from "./incumbent.js";
import type { Run } from "./options.js";
import { isMemoryRefusal } from "./portfolio.js";

/** A thread's own heap and code. */
const THREAD_BYTES = 32 * 2 ** 20;
/** How long to wait for the helpers' nearest misses, once the search is over. */
const LAST_WORD_MS = 40;

/** The threads that run local search beside the calling one. They are heard only when the event loop turns. */
export class Helpers {
  private readonly workers: Worker[] = [];
  private readonly lastWords: Promise<Int32Array | undefined>[] = [];
  /** Each helper's newest solution, by worker index. A newer one is always better. */
  private readonly unread = new Map<number, Int32Array | undefined>();
  private readonly stepCounts: BigInt64Array;
  private readonly stop: Stop;
  private failure: Error | undefined;

  /** Starts as many as `run.threads` allows and there is memory for, given that each needs `bytes`. */
  constructor(model: Model, run: Run, bytes: number) {
    const { Worker } = process.getBuiltinModule("node:worker_threads");
    this.stop = run.stop.within(Infinity);
    this.stepCounts = new BigInt64Array(new SharedArrayBuffer(run.threads * BigInt64Array.BYTES_PER_ELEMENT));
    const { seed, steps } = run;
    const algorithm = run.algorithm === "complete" ? "auto" : run.algorithm;
    for (let workerIndex = 1; workerIndex < run.threads && tryToReserve(run, THREAD_BYTES + bytes); workerIndex++) {
      const workerData: HelperTask = {
        model,
        algorithm,
        seed,
        workerIndex,
        steps,
        stop: this.stop.share(),
        stepCounts: this.stepCounts,
      };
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
  takeSolutions(): (Int32Array | undefined)[] {
    if (this.failure !== undefined) throw this.failure;
    const solutions = [...this.unread.values()];
    this.unread.clear();
    return solutions;
  }

  offer({ values, verdict }: Judged): void {
    for (const worker of this.workers) worker.postMessage({ values, cost: verdict.cost } satisfies Offer);
  }

  /** Stops the helpers, and returns the best assignments of those that answer promptly. */
  async finish(): Promise<Int32Array[]> {
    this.stop.request();
    let timer: NodeJS.Timeout | undefined;
    const timeout = new Promise<undefined>((resolve) => {
      timer = setTimeout(() => resolve(undefined), LAST_WORD_MS);
    });
    const lastWords = await Promise.all(this.lastWords.map((lastWord) => Promise.race([lastWord, timeout])));
    clearTimeout(timer);
    return [...this.takeSolutions(), ...lastWords].filter((values) => values !== undefined);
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
    this.lastWords.push(
      new Promise((resolve) => {
        worker.on("message", ({ values, last }: Report) =>
          last ? resolve(values) : this.unread.set(workerIndex, values),
        );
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
