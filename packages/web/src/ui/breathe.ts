const SLICE_MS = 8;

/**
 * Passes on `items`, and lets the browser draw and take input every few milliseconds. Without this, a stream
 * that is already buffered would be worked through in one task.
 */
export async function* breathing<T>(items: AsyncIterable<T> | Iterable<T>, signal: AbortSignal): AsyncGenerator<T> {
  let sliceStart = performance.now();
  for await (const item of items) {
    signal.throwIfAborted();
    yield item;
    // A hidden tab has nothing to draw, and its timers are slowed to one a second.
    if (document.hidden || performance.now() - sliceStart < SLICE_MS) continue;
    await new Promise((resume) => setTimeout(resume));
    sliceStart = performance.now();
  }
}
