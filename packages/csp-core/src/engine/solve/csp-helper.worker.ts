/** One more thread of local search, in a worker index of its own. */
import { type MessagePort, parentPort, receiveMessageOnPort, workerData } from "node:worker_threads";
import { Stop } from "@puzzled/runtime";
import { createLocalSearch } from "../local/index.js";
import type { HelperTask, Offer, Report } from "./helper-protocol.js";

const SLICE = 500_000;

function help(
  port: MessagePort,
  { model, algorithm, seed, workerIndex, steps, stepCounts, ...task }: HelperTask,
): void {
  const stop = new Stop(task.stop);
  // The thread that started this one has reserved its memory.
  const search = createLocalSearch(model, { algorithm, seed, workerIndex, stop, reserve: () => {} });
  const report = (last: boolean): void => port.postMessage({ values: search.best(), last } satisfies Report);

  while (!stop.requested && search.steps < steps) {
    const offer = newestOffer(port);
    if (offer !== undefined) search.offer(offer.values, offer.cost);
    const outcome = search.run({ work: SLICE, steps: steps - search.steps });
    Atomics.store(stepCounts, workerIndex, BigInt(search.steps));
    if (outcome === "solution") report(false);
    else if (outcome !== "paused") break;
  }
  report(true);
}

function newestOffer(port: MessagePort): Offer | undefined {
  let newest: Offer | undefined;
  for (let next = receiveMessageOnPort(port); next !== undefined; next = receiveMessageOnPort(port))
    newest = next.message;
  return newest;
}

if (parentPort !== null) help(parentPort, workerData);
