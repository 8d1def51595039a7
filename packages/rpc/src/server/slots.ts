import { busy } from "../service/memory.js";
import { onAbort } from "../wire/call.js";

/** Lets a fixed number of calls run, and a bounded number wait their turn. */
export class Slots {
  running = 0;
  private readonly waiting = new Set<() => void>();

  constructor(
    readonly size: number,
    private readonly maxWaiting: number,
  ) {}

  get queued(): number {
    return this.waiting.size;
  }

  /** Waits for a slot, which `release` must give back. Throws BUSY if the queue is full. */
  async acquire(signal: AbortSignal): Promise<void> {
    if (this.running < this.size) {
      this.running++;
      return;
    }
    if (this.queued >= this.maxWaiting) throw busy(`${this.running} calls are running and ${this.queued} are waiting`);
    let stopListening: (() => void) | undefined;
    await new Promise<void>((resolve, reject) => {
      this.waiting.add(resolve);
      stopListening = onAbort(signal, (error) => this.waiting.delete(resolve) && reject(error));
    });
    stopListening?.();
  }

  release(): void {
    const [next] = this.waiting;
    if (this.waiting.delete(next)) next();
    else this.running--;
  }
}
