import { PassThrough } from "node:stream";
import { JigsawService } from "@puzzled/api/jigsaw";
import { CANCELLED, onAbort, REQUEST_ID, untilAborted } from "@puzzled/rpc/server";
import type { Solvers } from "./solvers.js";

/** How far the upload may run ahead of the solver, in messages. */
const MESSAGES_AHEAD = 4;

/**
 * A jigsaw's call to its solver, begun while the job is still being uploaded. The solver reads the
 * puzzle as it is being stored, and the job's first attempt takes the call over. It is only a
 * short cut: if anything goes wrong it is dropped, and the job runs from the store.
 */
export class HeadStart {
  private readonly controller = new AbortController();
  /** Aborts once the call is of no more use. */
  readonly signal: AbortSignal = this.controller.signal;
  /** Whether the job has been accepted, and so can be claimed. */
  isReady = false;
  private readonly requests = new PassThrough({ objectMode: true, highWaterMark: MESSAGES_AHEAD / 2 });
  private readonly responses: AsyncIterator<Uint8Array>;
  private readonly first: Promise<IteratorResult<Uint8Array> | undefined>;

  constructor(
    id: string,
    readonly caller: string,
    solvers: Solvers,
  ) {
    let isRead = false;
    const readOnce = (): AsyncIterator<Uint8Array> => {
      if (isRead) throw CANCELLED;
      isRead = true;
      return this.requests[Symbol.asyncIterator]();
    };
    onAbort(this.signal, () => this.requests.destroy());
    this.responses = solvers
      .invoke({
        method: JigsawService.method.reconstructUpload,
        requests: { [Symbol.asyncIterator]: readOnce },
        signal: this.signal,
        deadline: Infinity,
        caller,
        metadata: [[REQUEST_ID, id]],
        responseHeaders: [],
        responseTrailers: [],
        onWaiting: () => this.drop(),
      })
      [Symbol.asyncIterator]();
    this.first = this.responses.next().catch(() => void this.drop());
  }

  /** Passes on one message of the upload, and waits if the solver is behind. */
  async send(request: Uint8Array): Promise<void> {
    if (this.signal.aborted || this.requests.write(request)) return;
    const drained = new Promise((resolve) => this.requests.once("drain", resolve));
    await untilAborted(this.signal, drained).catch(() => {});
  }

  end(): void {
    this.requests.end();
  }

  /** The call's responses, or undefined if it failed before the first. */
  async takeOver(): Promise<AsyncIterable<Uint8Array> | undefined> {
    let first = await this.first;
    if (!first || this.signal.aborted) return undefined;
    const next = async (): Promise<IteratorResult<Uint8Array>> => {
      const result = first ?? (await this.responses.next());
      first = undefined;
      return result;
    };
    return { [Symbol.asyncIterator]: () => ({ next }) };
  }

  drop(): void {
    if (this.signal.aborted) return;
    this.controller.abort(CANCELLED);
    // Closing the stream frees its worker, and how it ends no longer matters.
    queueMicrotask(() => this.responses.return?.().catch(() => {}));
  }
}
