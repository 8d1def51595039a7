/** A byte of flags, and four of length. gRPC, gRPC-Web and Connect put it before each message. */
const PREFIX_BYTES = 5;

export interface EnvelopeListener {
  /** A prefix has been read. None of its message has been. */
  start(length: number): void;
  data?(part: Uint8Array): void;
  end?(): void;
}

/** Finds the messages in a stream of bytes that is cut anywhere. */
export class EnvelopeScanner {
  private readonly prefix = Buffer.allocUnsafe(PREFIX_BYTES);
  private prefixLength = 0;
  private remaining = 0;

  constructor(private readonly listener: EnvelopeListener) {}

  get isBetweenMessages(): boolean {
    return this.prefixLength === 0;
  }

  write(chunk: Uint8Array): void {
    for (let at = 0; at < chunk.length; ) {
      if (this.prefixLength < PREFIX_BYTES) {
        this.prefix[this.prefixLength++] = chunk[at++];
        if (this.prefixLength < PREFIX_BYTES) continue;
        this.remaining = this.prefix.readUInt32BE(1);
        this.listener.start(this.remaining);
      } else {
        const count = Math.min(this.remaining, chunk.length - at);
        this.listener.data?.(chunk.subarray(at, at + count));
        this.remaining -= count;
        at += count;
      }
      if (this.remaining > 0) continue;
      this.prefixLength = 0;
      this.listener.end?.();
    }
  }
}
