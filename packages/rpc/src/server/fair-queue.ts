import { now } from "@puzzled/runtime";
import type { Call } from "../wire/call.js";
import { onAbort } from "../wire/call.js";

interface Waiter {
  readonly since: number;
  wake(): void;
}

/**
 * Waiting calls, in one line for each caller. The next turn goes to the caller with the fewest running calls, and callers
 * that are level take turns. Each caller's own calls go oldest first.
 */
export class FairQueue {
  size = 0;
  /** In the order of their turns. */
  private readonly lines = new Map<string, Waiter[]>();
  private readonly running = new Map<string, number>();

  /** How long the oldest call has waited, or 0 if none waits. */
  get oldestWaitSeconds(): number {
    const oldest = Math.min(...[...this.lines.values()].map(([first]) => first.since));
    return this.size > 0 ? (now() - oldest) / 1000 : 0;
  }

  /** The callers that have a running call. */
  get activeCallers(): number {
    return this.running.size;
  }

  waitingOf(caller: string): number {
    return this.lines.get(caller)?.length ?? 0;
  }

  runningOf(caller: string): number {
    return this.running.get(caller) ?? 0;
  }

  countRunning(caller: string, change: 1 | -1): void {
    const count = this.runningOf(caller) + change;
    if (count > 0) this.running.set(caller, count);
    else this.running.delete(caller);
  }

  /** Resolves when `wakeNext` chooses this call. One that waits again keeps its place by giving the first `since`. */
  wait(
    caller: string,
    { signal, onWaiting }: Pick<Call, "signal" | "onWaiting">,
    since: number = now(),
  ): Promise<void> {
    onWaiting?.();
    return new Promise((resolve, reject) => {
      const line = this.lines.get(caller) ?? [];
      const waiter: Waiter = {
        since,
        wake() {
          stopListening();
          resolve();
        },
      };
      line.splice(line.findLastIndex((other) => other.since <= since) + 1, 0, waiter);
      this.lines.set(caller, line);
      this.size++;
      const stopListening = onAbort(signal, (error) => {
        this.remove(caller, line, waiter);
        reject(error);
      });
    });
  }

  /** Wakes the call whose turn it is, among the callers that `mayStart` accepts, and returns its caller. */
  wakeNext(mayStart: (caller: string) => boolean = () => true): string | undefined {
    let next: [caller: string, line: Waiter[]] | undefined;
    for (const entry of this.lines) {
      if (mayStart(entry[0]) && (!next || this.runningOf(entry[0]) < this.runningOf(next[0]))) next = entry;
    }
    if (!next) return undefined;
    const [caller, line] = next;
    const [waiter] = line;
    // Putting the line back sends it to the end of the order.
    this.lines.delete(caller);
    this.lines.set(caller, line);
    this.remove(caller, line, waiter);
    waiter.wake();
    return caller;
  }

  private remove(caller: string, line: Waiter[], waiter: Waiter): void {
    line.splice(line.indexOf(waiter), 1);
    this.size--;
    if (line.length === 0) this.lines.delete(caller);
  }
}
