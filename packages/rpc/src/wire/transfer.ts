/** A smaller message is always copied. That is cheap, and lets `ResumableUpload` keep the original. */
export const MIN_HANDED_OVER_BYTES = 256 * 2 ** 10;

const handedOver = new WeakSet<Uint8Array>();

/** Marks a message whose maker will not look at it again, so that a thread may take its memory without a copy. */
export function handOver(message: Uint8Array): Uint8Array {
  if (message.length >= MIN_HANDED_OVER_BYTES && message.length === message.buffer.byteLength) handedOver.add(message);
  return message;
}

/** The message in memory that can be transferred to another thread. One that was handed over is then empty here. */
export function transferable(message: Uint8Array): Uint8Array<ArrayBuffer> {
  return handedOver.has(message) ? new Uint8Array(message.buffer as ArrayBuffer) : new Uint8Array(message);
}
