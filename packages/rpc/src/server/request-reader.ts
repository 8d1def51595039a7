import type { Readable } from "node:stream";
import { AsyncQueue } from "../wire/async-queue.js";
import { type Envelope, EnvelopeDecoder } from "../wire/envelopes.js";
import { handOver } from "../wire/transfer.js";
import type { RequestAdmission } from "./admission.js";
import { expand } from "./expand.js";

/** A longer message is not an empty one, even compressed, so each part of it counts as progress. */
const MAX_EMPTY_MESSAGE_BYTES = 32;

/** The messages of a request body in envelopes, over gRPC or HTTP. The body is read only while a message is wanted. */
export class RequestReader implements AsyncIterableIterator<Uint8Array> {
  private readonly decoder: EnvelopeDecoder;
  private readonly envelopes: AsyncQueue<Envelope>;
  private isClosed = false;
  private bytesRead = 0;

  /** `onPause` is called each time that the body is left to wait in the transport's buffers. */
  constructor(
    private readonly body: Readable,
    private readonly encoding: string,
    private readonly admission: RequestAdmission,
    private readonly onPause?: (bytesRead: number) => void,
  ) {
    this.decoder = new EnvelopeDecoder((length) => admission.expect(length));
    this.envelopes = new AsyncQueue(() => body.resume());
    body.pause();
    body.on("data", (chunk: Buffer) => this.receive(chunk));
    body.on("end", () => this.receive(undefined));
  }

  private receive(chunk: Buffer | undefined): void {
    if (this.isClosed) return;
    try {
      if (!chunk) {
        this.decoder.end();
        this.envelopes.end();
        return;
      }
      this.bytesRead += chunk.length;
      // A reader that is waiting has asked for the next message, so only data beyond that one makes the body wait.
      const isWanted = this.envelopes.isReaderWaiting;
      for (const envelope of this.decoder.write(chunk)) this.envelopes.push(envelope);
      if (this.decoder.pendingLength > MAX_EMPTY_MESSAGE_BYTES) this.admission.sending.noteProgress();
      if (isWanted) return;
      this.body.pause();
      this.onPause?.(this.bytesRead);
    } catch (error) {
      this.close(error);
    }
  }

  async next(): Promise<IteratorResult<Uint8Array, undefined>> {
    const { done, value } = await this.envelopes.next();
    if (done) return { done, value };
    const { isCompressed, message } = value;
    return { value: handOver(isCompressed ? await expand(message, this.encoding, this.admission) : message) };
  }

  /** Fails the reader with `error`, frees what has arrived, and discards the rest of the body. */
  close(error: unknown): void {
    this.isClosed = true;
    this.decoder.reset();
    this.envelopes.abort(error);
    this.body.resume();
  }

  [Symbol.asyncIterator](): this {
    return this;
  }
}
