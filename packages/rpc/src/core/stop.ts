/** A {@link Stop} as data that can be posted to another thread. */
export interface SharedStop {
  /** The stop's own flag, then those of its ancestors. */
  flags: Int32Array[];
  /** On the clock of `now`. */
  expiresAt: number;
}

/** Milliseconds on a steady clock that all threads share. Unlike `performance`, it loads no module. */
export function now(): number {
  const [seconds, nanoseconds] = process.hrtime();
  return seconds * 1e3 + nanoseconds / 1e6;
}

function newFlag(): Int32Array {
  return new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
}

/**
 * Tells work when to end. It is polled, and set through shared memory, so it reaches a loop that
 * never yields, on any thread. Work that sees it returns its best result so far.
 */
export class Stop {
  /** With no argument, a stop that only `request` sets off. */
  constructor(private readonly state: SharedStop = { flags: [newFlag()], expiresAt: Number.POSITIVE_INFINITY }) {}

  /** A stop that `signal` sets off. */
  static on(signal: AbortSignal | undefined): Stop {
    const stop = new Stop();
    if (signal?.aborted) stop.request();
    signal?.addEventListener("abort", () => stop.request(), { once: true });
    return stop;
  }

  /** Reads the clock, which takes about 50 ns: poll every few thousand steps of a tight loop. */
  get requested(): boolean {
    return this.cancelled || this.expired;
  }

  /** Whether `request` was called, on this stop or one that it came from. */
  get cancelled(): boolean {
    for (const flag of this.state.flags) if (Atomics.load(flag, 0) !== 0) return true;
    return false;
  }

  /** Whether a time limit has run out. */
  get expired(): boolean {
    return this.state.expiresAt !== Number.POSITIVE_INFINITY && now() >= this.state.expiresAt;
  }

  /** Sets off this stop and those made from it, but not the one that it came from. */
  request(): void {
    Atomics.store(this.state.flags[0], 0, 1);
  }

  /** A stop that goes off with this one, or `seconds` from now if that is sooner. */
  within(seconds: number): Stop {
    return new Stop({
      flags: [newFlag(), ...this.state.flags],
      expiresAt: Math.min(this.state.expiresAt, now() + seconds * 1000),
    });
  }

  /** Post this to a thread, and pass it to the constructor there. */
  share(): SharedStop {
    return this.state;
  }
}

/** Lets timers, signals and messages through between two slices of a long computation. */
export function yieldToEventLoop(): Promise<void> {
  return new Promise((resolve) => setImmediate(resolve));
}
