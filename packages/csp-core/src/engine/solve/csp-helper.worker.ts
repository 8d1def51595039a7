/**
 * A further thread of a solve. It runs a portfolio of its own, and exchanges solutions and bounds with the calling
 * thread.
 */
import { type MessagePort, parentPort, receiveMessageOnPort, workerData } from "node:worker_threads";
import { limitExceeded, Stop } from "@puzzled/runtime";
import { verified } from "./incumbent.js";
import { isMemoryRefusal, Portfolio } from "./portfolio.js";
import type { Report, Update, WorkerTask } from "./worker-protocol.js";

const SLICE = 250_000;

function work(port: MessagePort, { model, steps, stepCounts, bytes, ...task }: WorkerTask): void {
  const stop = new Stop(task.stop);
  let used = 0;
  const reserve = (more: number): void => {
    if (used + more > bytes) throw limitExceeded("maxMemoryBytes", bytes, "a thread's search has outgrown its memory");
    used += more;
  };
  const portfolio = new Portfolio(model, { ...task, stop, reserve });
  const report = (assignments: Int32Array[], last: boolean): void =>
    port.postMessage({ assignments, bound: portfolio.bound, last } satisfies Report);

  try {
    while (!stop.requested && portfolio.steps < steps) {
      takeUpdates(port, portfolio);
      const { bound } = portfolio;
      const outcome = portfolio.run({ work: SLICE, steps: steps - portfolio.steps });
      Atomics.store(stepCounts, task.workerIndex, BigInt(portfolio.steps));
      if (outcome === "solution") {
        const { values, verdict } = verified(model, portfolio.best());
        portfolio.offer(values, verdict.cost);
        report([values], false);
      } else if (portfolio.bound > bound) report([], false);
      if (outcome === "exhausted" || outcome === "gave-up") break;
    }
  } catch (error) {
    if (!isMemoryRefusal(error)) throw error;
  }
  report(portfolio.candidates(), true);
}

function takeUpdates(port: MessagePort, portfolio: Portfolio): void {
  let newest: Update["solution"];
  for (let next = receiveMessageOnPort(port); next !== undefined; next = receiveMessageOnPort(port)) {
    const { solution, bound }: Update = next.message;
    newest = solution ?? newest;
    portfolio.offerBound(bound);
  }
  if (newest !== undefined) portfolio.offer(newest.values, newest.cost);
}

if (parentPort !== null) work(parentPort, workerData);
