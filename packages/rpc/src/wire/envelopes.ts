import { InputError } from "@puzzled/runtime";

/** A byte of flags, and four of length. gRPC, gRPC-Web and Connect put it before each message. */
const PREFIX_BYTES = 5;
const COMPRESSED_FLAG = 1;
/** A stream that is paused stops within this many chunks of its last message. The next message gets no buffer for those. */
const EARLY_PARTS = 2;

export interface Envelope {
  isCompressed: boolean;
  message: Buffer;
}

/** A message behind its prefix, in a buffer of its own. With `length`, `start` is only the first part of the message. */
export function enveloped(flags: number, start: Uint8Array, length: number = start.length): Buffer {
  const bytes = Buffer.allocUnsafe(PREFIX_BYTES + start.length);
  bytes[0] = flags;
  bytes.writeUInt32BE(length, 1);
  bytes.set(start, PREFIX_BYTES);
  return bytes;
}

/** Finds the messages in a stream of bytes that is cut anywhere. Each byte is copied once. */
export class EnvelopeDecoder {
  private prefixBytes = 0;
  private flags = 0;
  private length = 0;
  private message: Buffer | undefined;
  private readonly earlyParts: Uint8Array[] = [];
  private filled = 0;

  /** `admit` is told each message's length before memory is taken for it, and may throw. */
  constructor(private readonly admit: (length: number) => void) {}

  /** The length of the message that has begun to arrive, or 0. */
  get pendingLength(): number {
    return this.prefixBytes === PREFIX_BYTES ? this.length : 0;
  }

  /** The messages that `chunk` completes. */
  write(chunk: Uint8Array): Envelope[] {
    const complete: Envelope[] = [];
    for (let at = 0; at < chunk.length; ) {
      if (this.prefixBytes === PREFIX_BYTES) {
        const count = Math.min(this.length - this.filled, chunk.length - at);
        this.fill(count === chunk.length ? chunk : chunk.subarray(at, at + count));
        at += count;
      } else {
        if (this.prefixBytes++ === 0) this.flags = chunk[at++];
        else this.length = 256 * this.length + chunk[at++];
        if (this.prefixBytes < PREFIX_BYTES) continue;
        this.admit(this.length);
      }
      if (this.filled < this.length) continue;
      complete.push({ isCompressed: (this.flags & COMPRESSED_FLAG) !== 0, message: this.message ?? Buffer.alloc(0) });
      this.reset();
    }
    return complete;
  }

  private fill(part: Uint8Array): void {
    const start = this.filled;
    this.filled += part.length;
    if (!this.message) {
      if (this.filled < this.length && this.earlyParts.length < EARLY_PARTS) {
        this.earlyParts.push(part);
        return;
      }
      this.message = Buffer.allocUnsafe(this.length);
      let at = 0;
      for (const early of this.earlyParts) {
        this.message.set(early, at);
        at += early.length;
      }
      this.earlyParts.length = 0;
    }
    this.message.set(part, start);
  }

  /** Throws if the stream has ended inside a message. */
  end(): void {
    if (this.prefixBytes > 0) throw new InputError("MALFORMED_MESSAGE", "the request ends inside a message's envelope");
  }

  /** Forgets any message that has begun. */
  reset(): void {
    this.message = undefined;
    this.earlyParts.length = 0;
    this.prefixBytes = 0;
    this.length = 0;
    this.filled = 0;
  }
}
