import { flagOf, now, PuzzledError } from "@puzzled/runtime";

/** Long enough for an empty message in an empty message, several deep. */
const MAX_EMPTY_BYTES = 16;

/** Whether an encoded message holds nothing but other empty messages, strings and bytes, as `{chunk: {data: ""}}` does. */
export function isEmptyMessage(bytes: Uint8Array): boolean {
  if (bytes.length > MAX_EMPTY_BYTES || bytes.length % 2 !== 0) return false;
  for (let at = 0; at < bytes.length; at += 2) {
    const isLengthDelimited = bytes[at] < 0x80 && (bytes[at] & 7) === 2;
    if (!isLengthDelimited || at + 2 + bytes[at + 1] > bytes.length) return false;
  }
  return true;
}

/** Adds up the time that a call has waited for its client, in one direction, since the client last made progress. */
export class StallWatch {
  private earlierMs = 0;
  private waitingSince: number | undefined;

  /** `what` completes the error's message, as in "the reader took no response". */
  constructor(private readonly what: string) {}

  startWaiting(): void {
    this.waitingSince = now();
  }

  /** Without progress, the time waited so far still counts in the next wait. */
  stopWaiting(madeProgress: boolean = true): void {
    this.earlierMs = madeProgress ? 0 : this.waitedMs;
    this.waitingSince = undefined;
  }

  /** Part of a message has moved. */
  noteProgress(): void {
    this.earlierMs = 0;
    if (this.waitingSince !== undefined) this.waitingSince = now();
  }

  private get waitedMs(): number {
    return this.earlierMs + (this.waitingSince === undefined ? 0 : now() - this.waitingSince);
  }

  /** The error that ends the call, if it has waited for longer than `seconds`. */
  errorAfter(seconds: number): PuzzledError | undefined {
    if (this.waitedMs < seconds * 1000) return undefined;
    const limit = flagOf("maxStallSeconds");
    return new PuzzledError("DEADLINE_EXCEEDED", "STALLED", `${this.what} for ${seconds} s (${limit})`, { limit });
  }
}
