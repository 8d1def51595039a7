import { busy } from "../service/memory.js";
import { onAbort } from "../wire/call.js";

/** Lets a fixed number of calls run, and a bounded number wait their turn. */
export class Slots {
  running = 0;
  /** Calls that have lent their slot out while they wait for their client. */
  parked = 0;
  private readonly waiting = new Set<() => void>();

  constructor(
    readonly size: number,
    private readonly maxWaiting: number,
    private readonly maxParked: number,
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
    if (this.running <= this.size && this.waiting.delete(next)) next();
    else this.running--;
  }

  /** Lends a held slot out, unless too many are. If it returns true, `unpark` must follow. */
  park(): boolean {
    if (this.parked >= this.maxParked) return false;
    this.parked++;
    this.release();
    return true;
  }

  /** Takes the slot back at once, though for a while more calls than `size` may then run. */
  unpark(): void {
    this.parked--;
    this.running++;
  }
}

/** A wait shorter than this is the ordinary pace of a network. */
const PARK_AFTER_MS = 100;

/** One call's slot, which is lent out while its client keeps it waiting. */
export class HeldSlot {
  private timer: NodeJS.Timeout | undefined;
  private isParked = false;
  private isReleased = false;

  constructor(private readonly slots: Slots) {}

  startWaiting(): void {
    if (this.isReleased || this.timer) return;
    this.timer = setTimeout(() => {
      this.isParked = this.slots.park();
    }, PARK_AFTER_MS);
  }

  stopWaiting(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (this.isParked) this.slots.unpark();
    this.isParked = false;
  }

  release(): void {
    this.stopWaiting();
    this.isReleased = true;
    this.slots.release();
  }
}
