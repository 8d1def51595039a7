import type { Stream } from "../service/definition.js";
import type { Call } from "../wire/call.js";
import { MIN_HANDED_OVER_BYTES } from "../wire/transfer.js";

/** How much of an upload's start is kept. A larger message would not survive being passed to a thread. */
const MAX_KEPT_BYTES = MIN_HANDED_OVER_BYTES;
/** What a message counts for beyond its bytes, so that empty ones are bounded too. */
const MESSAGE_OVERHEAD = 256;

type Next = IteratorResult<Uint8Array>;

/**
 * An upload whose start is kept, so that its call can give up its thread while the client is silent, and later start again
 * on another. The client cannot tell, since handlers keep no state.
 */
export class ResumableUpload {
  private readonly source: AsyncIterator<Uint8Array> | Iterator<Uint8Array>;
  private kept: Uint8Array[] | undefined = [];
  private keptBytes = 0;
  /** A read that an abandoned run has begun is left for the next reader. */
  private reading: Promise<Next> | Next | undefined;
  private run = 0;

  constructor(requests: Stream<Uint8Array>) {
    this.source = Symbol.asyncIterator in requests ? requests[Symbol.asyncIterator]() : requests[Symbol.iterator]();
  }

  get canRestart(): boolean {
    return this.kept !== undefined;
  }

  /** For when the call can no longer start again, as after its first response. */
  forgetStart(): void {
    this.kept = undefined;
  }

  /** The upload from its start. */
  async *messages(): AsyncGenerator<Uint8Array> {
    const { run, kept = [] } = this;
    if (run > 0) {
      this.forgetStart();
      yield* kept.splice(0);
    }
    for (;;) {
      this.reading ??= this.source.next();
      const { done, value } = await this.reading;
      if (done || run !== this.run) return;
      this.reading = undefined;
      this.keep(value);
      if (this.keptBytes > MAX_KEPT_BYTES) this.forgetStart();
      yield value;
    }
  }

  /** Abandons the present run, and waits with no thread until the upload has ended or has grown large. */
  async suspend({ reserve }: Call): Promise<void> {
    this.run++;
    reserve?.(this.keptBytes);
    while (this.keptBytes <= MAX_KEPT_BYTES) {
      this.reading ??= this.source.next();
      const { done, value } = await this.reading;
      if (done) return;
      this.reading = undefined;
      reserve?.(value.length + MESSAGE_OVERHEAD);
      this.keep(value);
    }
  }

  private keep(message: Uint8Array): void {
    this.kept?.push(message);
    this.keptBytes += message.length + MESSAGE_OVERHEAD;
  }
}
