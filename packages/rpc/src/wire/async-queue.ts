/** Turns callbacks into an async iterator, for one reader. Items pushed before the end are all read. */
export class AsyncQueue<T> implements AsyncIterableIterator<T> {
  private readonly items: T[] = [];
  private ending: { error?: unknown } | undefined;
  private wake: (() => void) | undefined;

  /** `onEmpty` is called when the reader starts to wait: the moment to ask the source for more. */
  constructor(private readonly onEmpty?: () => void) {}

  get isReaderWaiting(): boolean {
    return this.wake !== undefined && this.items.length === 0;
  }

  push(item: T): void {
    if (this.ending) return;
    this.items.push(item);
    this.wake?.();
  }

  /** Ends the stream, as a failure if there is an `error`. Only the first ending counts. */
  end(error?: unknown): void {
    this.ending ??= { error };
    this.wake?.();
  }

  /** Fails the stream at once, and drops what has not been read. */
  abort(error: unknown): void {
    if (this.ending?.error !== undefined && this.items.length === 0) return;
    this.items.length = 0;
    this.ending = { error };
    this.wake?.();
  }

  async next(): Promise<IteratorResult<T, undefined>> {
    if (this.items.length === 0 && !this.ending) {
      await new Promise<void>((resolve) => {
        this.wake = resolve;
        this.onEmpty?.();
      });
      this.wake = undefined;
    }
    if (this.items.length > 0) return { done: false, value: this.items.shift() as T };
    if (this.ending?.error !== undefined) throw this.ending.error;
    return { done: true, value: undefined };
  }

  [Symbol.asyncIterator](): this {
    return this;
  }
}
