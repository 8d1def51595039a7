import type { MessagePort } from "node:worker_threads";
import type { Stream } from "../service/definition.js";
import { AsyncQueue } from "../wire/async-queue.js";
import { transferable } from "../wire/transfer.js";

/** How much may be on its way between two threads before the sender waits. */
const WINDOW_BYTES = 4 * 2 ** 20;
/** What a message counts for beyond its bytes, so that tiny ones are bounded too. */
const MESSAGE_OVERHEAD = 16 * 2 ** 10;

/** A message, the end of the stream, or credit for bytes that the reader has taken. */
type Frame = Uint8Array | "end" | number;

/** One stream of messages each way between two threads, with backpressure. */
export class PortStream {
  private readonly received = new AsyncQueue<Uint8Array>();
  private unacknowledged = 0;
  private closed = false;
  private resume: (() => void) | undefined;

  constructor(private readonly port: MessagePort) {
    port.on("message", (frame: Frame) => {
      if (frame === "end") this.received.end();
      else if (typeof frame !== "number") this.received.push(frame);
      else {
        this.unacknowledged -= frame;
        this.resume?.();
      }
    });
  }

  /** Whether the other side has taken all that was sent. */
  get isDrained(): boolean {
    return this.unacknowledged === 0;
  }

  async send(messages: Stream<Uint8Array>): Promise<void> {
    for await (const message of messages) {
      if (this.closed) return;
      const own = transferable(message);
      this.unacknowledged += own.length + MESSAGE_OVERHEAD;
      this.port.postMessage(own, [own.buffer]);
      while (this.unacknowledged > WINDOW_BYTES && !this.closed) {
        await new Promise<void>((resolve) => {
          this.resume = resolve;
        });
      }
      if (this.closed) return;
    }
  }

  /** Tells the other side that nothing more will be sent. */
  end(): void {
    this.port.postMessage("end");
  }

  async *receive(): AsyncGenerator<Uint8Array> {
    for await (const message of this.received) {
      this.port.postMessage(message.length + MESSAGE_OVERHEAD);
      yield message;
    }
  }

  /** Stops sending, and makes a waiting reader throw `error`. */
  close(error: unknown): void {
    this.closed = true;
    this.received.abort(error);
    this.resume?.();
    this.port.close();
  }
}
