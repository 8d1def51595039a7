import { InputError, limitExceeded } from "@puzzled/runtime";
import type { MemoryBudget, Reservation } from "../service/memory.js";
import { onAbort } from "../wire/call.js";
import type { CallSignal } from "../wire/call-signal.js";
import { StallWatch } from "./stall-watch.js";

/** A message is held once as it arrives, again on its way to a worker or a replica, and the next may have begun. */
const COPIES = 3;
/** A message up to this size needs no reservation of memory. */
export const SMALL_MESSAGE_BYTES = 64 * 2 ** 10;

/**
 * Holds one call to the limits on size, memory and stalling. Its transport announces each request message before it takes
 * memory for it, and reports the progress of large messages.
 */
export class RequestAdmission {
  readonly sending = new StallWatch("no more of the request arrived");
  readonly reading = new StallWatch("the reader took no response");
  private largest = SMALL_MESSAGE_BYTES;
  private opened: Reservation | undefined;

  /** With no `maxRequestBytes`, only small messages are taken. */
  constructor(
    readonly budget: MemoryBudget,
    private readonly signal: CallSignal,
    private readonly maxRequestBytes?: number,
  ) {}

  private get maxMessageBytes(): number {
    return this.maxRequestBytes ?? SMALL_MESSAGE_BYTES;
  }

  get reservedBytes(): number {
    return this.opened?.bytes ?? 0;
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

  /** Throws unless there is room for a message of this size. */
  expect(bytes: number): void {
    if (bytes > this.maxMessageBytes) throw this.tooLarge();
    if (bytes <= this.largest) return;
    this.memory.reserve(COPIES * (bytes - this.largest));
    this.largest = bytes;
  }

  private tooLarge(): InputError {
    const found = `a request message holds more than ${this.maxMessageBytes} bytes`;
    if (this.maxRequestBytes) return limitExceeded("maxRequestBytes", this.maxRequestBytes, found);
    return new InputError("LIMIT_EXCEEDED", `${found}, the most that this method takes`);
  }
}
