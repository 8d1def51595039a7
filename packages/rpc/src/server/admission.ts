import { InputError, limitExceeded, now } from "@puzzled/runtime";
import type { MemoryBudget, Reservation } from "../service/memory.js";
import { onAbort } from "../wire/call.js";

/** A message is held as its frames, joined, and once more on its way to a worker or a replica. */
const COPIES = 3;
/** Below this, a message is not worth counting. */
export const SMALL_MESSAGE_BYTES = 64 * 2 ** 10;

/** What one call takes in. Its transport tells it of each message before the message is held. */
export class RequestAdmission {
  /** When bytes last arrived, so that a large message which keeps coming is not taken for a stall. */
  lastArrivalAt = 0;
  private largest = SMALL_MESSAGE_BYTES;
  private opened: Reservation | undefined;

  /** With no `maxRequestBytes`, only small messages are taken. */
  constructor(
    private readonly budget: MemoryBudget,
    private readonly signal: AbortSignal,
    private readonly maxRequestBytes?: number,
  ) {}

  get maxMessageBytes(): number {
    return this.maxRequestBytes ?? SMALL_MESSAGE_BYTES;
  }

  /** The call's memory on this thread. It is released when the call ends. */
  get memory(): Reservation {
    this.signal.throwIfAborted();
    if (!this.opened) {
      this.opened = this.budget.open();
      onAbort(this.signal, () => this.opened?.release());
    }
    return this.opened;
  }

  noteArrival(): void {
    this.lastArrivalAt = now();
  }

  /** Throws unless there is room for a message of this size. */
  expect(bytes: number): void {
    if (bytes > this.maxMessageBytes) throw this.tooLarge();
    if (bytes <= this.largest) return;
    this.memory.reserve(COPIES * (bytes - this.largest));
    this.largest = bytes;
  }

  tooLarge(): InputError {
    const found = `a request message holds more than ${this.maxMessageBytes} bytes`;
    if (this.maxRequestBytes) return limitExceeded("maxRequestBytes", this.maxRequestBytes, found);
    return new InputError("LIMIT_EXCEEDED", `${found}, the most that this method takes`);
  }
}
