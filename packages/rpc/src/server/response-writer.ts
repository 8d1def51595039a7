import type { Writable } from "node:stream";
import type { Reservation } from "../service/memory.js";
import type { RequestAdmission } from "./admission.js";

/** What a transport is given at once, and so all that a reader who has stopped can keep in it. */
export const SLICE_BYTES = 64 * 2 ** 10;

/**
 * Writes large responses a slice at a time. A transport cannot be asked to give bytes back, so this is what lets a call
 * that has ended free a response which its client never read.
 */
export class ResponseWriter {
  private unsent: Uint8Array | undefined;
  private memory: Reservation | undefined;
  private finish: (() => void) | undefined;

  constructor(
    private readonly output: Writable,
    private readonly admission: RequestAdmission,
  ) {}

  get isWriting(): boolean {
    return this.finish !== undefined;
  }

  /** Writes `head` as it is, and then `rest`. It resolves when both have left, or are dropped. */
  write(head: Uint8Array, rest?: Uint8Array): Promise<void> {
    if (rest?.length) {
      this.unsent = rest;
      this.memory ??= this.admission.budget.open();
      this.memory.charge(head.length + rest.length);
    }
    return new Promise((resolve) => {
      this.finish = resolve;
      this.output.write(head, this.writeNext);
    });
  }

  private readonly writeNext = (error?: Error | null): void => {
    if (error || !this.unsent?.length) {
      this.drop();
      return;
    }
    this.admission.reading.noteProgress();
    // A view would keep the whole response alive.
    const slice = Buffer.from(this.unsent.subarray(0, SLICE_BYTES));
    this.unsent = this.unsent.subarray(SLICE_BYTES);
    this.output.write(slice, this.writeNext);
  };

  /** Gives up what has not been written. */
  drop(): void {
    this.unsent = undefined;
    this.memory?.release();
    this.finish?.();
    this.finish = undefined;
  }
}
