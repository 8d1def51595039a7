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

/** How a caller of a library ends its work early. */
export interface Cancellable {
  /**
   * Ends the work when it is aborted. An abort arrives through the event loop, so a function that does not return a
   * promise or an async iterable sees only one that came before the call.
   */
  readonly signal?: AbortSignal;
  /** What the services pass in place of a signal, since it also reaches work that never yields. */
  readonly stop?: Stop;
}

/** One flag for each signal, so that a signal which outlives many calls gains one listener in all. */
const signalFlags = new WeakMap<AbortSignal, Int32Array>();

function flagFor(signal: AbortSignal): Int32Array {
  const known = signalFlags.get(signal);
  if (known) return known;
  const flag = newFlag();
  signalFlags.set(signal, flag);
  if (signal.aborted) flag[0] = 1;
  else signal.addEventListener("abort", () => Atomics.store(flag, 0, 1), { once: true });
  return flag;
}

/** The stop that an engine polls: it goes off with the caller's signal or stop. */
export function stopOf({ signal, stop = new Stop() }: Cancellable): Stop {
  if (!signal) return stop;
  const { flags, expiresAt } = stop.share();
  return new Stop({ flags: [newFlag(), flagFor(signal), ...flags], expiresAt });
}

/** Lets timers, signals and messages through between two slices of a long computation. */
export function yieldToEventLoop(): Promise<void> {
  return new Promise((resolve) => setImmediate(resolve));
}
