import type { Queue } from "../store/store.js";

/**
 * How many jobs to take from each of one service's queues. Each free worker goes to the caller that
 * holds the fewest, and between equals to the one that comes first in `queues`. A caller that holds
 * none gets one even when no worker is free: that job waits its turn among the direct calls, and so
 * never behind the whole of another caller's backlog.
 */
export function shareOut(queues: Queue[], freeWorkers: number): Map<Queue, number> {
  const shares = new Map(queues.map((queue) => [queue, queue.held === 0 && queue.waiting > 0 ? 1 : 0]));
  const shareOf = (queue: Queue): number => shares.get(queue) ?? 0;
  for (let left = queues.reduce((free, queue) => free - shareOf(queue), freeWorkers); left > 0; left--) {
    const wanting = queues.filter((queue) => shareOf(queue) < queue.waiting);
    if (wanting.length === 0) break;
    const next = wanting.reduce((a, b) => (b.held + shareOf(b) < a.held + shareOf(a) ? b : a));
    shares.set(next, shareOf(next) + 1);
  }
  return shares;
}
