import { limitExceeded, PuzzledError } from "@puzzled/runtime";

/** The refusal of a server that is full for now. */
export function busy(why: string): PuzzledError {
  return new PuzzledError("RESOURCE_EXHAUSTED", "BUSY", `the server is busy: ${why}; try again shortly`, {
    retryAfterMs: 1000,
  });
}

function newCounter(): BigInt64Array {
  return new BigInt64Array(new SharedArrayBuffer(BigInt64Array.BYTES_PER_ELEMENT));
}

/** A {@link Reservation} as data that can be posted to another thread. */
export interface SharedReservation {
  capacity: number;
  /** Bytes held by all calls. */
  total: BigInt64Array;
  /** Bytes held by this one. */
  own: BigInt64Array;
  /** Bytes that the same call holds in another reservation. Waiting would not free them, so they count as its need. */
  heldElsewhere: number;
}

/**
 * One call's share of a {@link MemoryBudget}. Its counters are shared memory, so a worker reserves
 * without waiting, and the main thread can release for a worker that crashed.
 */
export class Reservation {
  constructor(readonly shared: SharedReservation) {}

  /** An empty reservation from the same budget as `other`. */
  static beside(other: Reservation): Reservation {
    return new Reservation({ ...other.shared, own: newCounter() });
  }

  get bytes(): number {
    return Number(Atomics.load(this.shared.own, 0));
  }

  reserve(bytes: number): void {
    const { capacity, total, own, heldElsewhere } = this.shared;
    const needed = heldElsewhere + this.bytes + Math.ceil(bytes);
    if (!(needed <= capacity)) {
      throw limitExceeded("maxMemoryBytes", capacity, `the call needs about ${needed} bytes of memory`, {
        value: needed,
      });
    }
    const added = BigInt(Math.ceil(bytes));
    if (Atomics.add(total, 0, added) + added > capacity) {
      Atomics.sub(total, 0, added);
      throw busy(`other calls hold the memory that this one needs (${needed} bytes)`);
    }
    Atomics.add(own, 0, added);
  }

  /** Counts memory that is already held, even past the budget. Other calls are then refused until it is released. */
  charge(bytes: number): void {
    const added = BigInt(Math.ceil(bytes));
    Atomics.add(this.shared.total, 0, added);
    Atomics.add(this.shared.own, 0, added);
  }

  release(): void {
    Atomics.sub(this.shared.total, 0, Atomics.exchange(this.shared.own, 0, 0n));
  }
}

/** The memory that a process's calls may hold together. A heap limit would not count typed arrays. */
export class MemoryBudget {
  private readonly total = newCounter();

  constructor(readonly capacity: number) {}

  get reservedBytes(): number {
    return Number(Atomics.load(this.total, 0));
  }

  open(heldElsewhere = 0): Reservation {
    return new Reservation({ capacity: this.capacity, total: this.total, own: newCounter(), heldElsewhere });
  }
}
