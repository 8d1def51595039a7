import type { IncomingMessage, ServerResponse } from "node:http";
import type { DescMethod } from "@bufbuild/protobuf";
import {
  CANCELLED,
  DEADLINE_EXCEEDED,
  type IncomingCall,
  isEndToEnd,
  joinHostPort,
  type Metadata,
  type RequestAdmission,
  type Router,
  untilAborted,
} from "@puzzled/rpc/server";
import type { Stream } from "@puzzled/rpc/service";
import { InputError, type PuzzledError, quote } from "@puzzled/runtime";

/** How long a client has to take an error, or to stop sending after one, before its socket is closed. */
const LINGER_MS = 5000;
const MAX_TIMER_MS = 2 ** 31 - 1;

/** One HTTP request for a method, and its response, as the makings of a call. */
export class Exchange {
  private readonly controller = new AbortController();
  readonly signal: AbortSignal = this.controller.signal;
  readonly admission: RequestAdmission;

  constructor(
    readonly method: DescMethod,
    readonly request: IncomingMessage,
    readonly response: ServerResponse,
    router: Router,
  ) {
    this.admission = router.admissionFor(method, this.signal);
    response.once("close", () => this.controller.abort(CANCELLED));
    response.once("finish", () => {
      if (request.complete) return;
      // Closing at once would reset the connection, and could take the answer with it.
      request.resume();
      setTimeout(() => request.complete || request.destroy(), LINGER_MS).unref();
    });
  }

  private abort(error: PuzzledError): void {
    if (this.signal.aborted) return;
    this.controller.abort(error);
    setTimeout(() => this.response.writableFinished || this.response.destroy(), LINGER_MS).unref();
  }

  /** The request's body. Leaving it early leaves the connection open for the answer. */
  async *body(): AsyncGenerator<Uint8Array> {
    const chunks = this.request.iterator({ destroyOnReturn: false });
    try {
      for (;;) {
        const next = await untilAborted(
          this.signal,
          chunks.next().catch(() => Promise.reject(CANCELLED)),
        );
        if (next.done) return;
        this.admission.noteArrival();
        yield next.value;
      }
    } finally {
      void chunks.return?.();
    }
  }

  /** `timeoutMs` defaults to the request's `Connect-Timeout-Ms` header. */
  call(requests: Stream<Uint8Array>, timeoutMs: number = this.timeoutHeader()): IncomingCall {
    const { headers, socket } = this.request;
    if (timeoutMs <= MAX_TIMER_MS) {
      const timer = setTimeout(() => this.abort(DEADLINE_EXCEEDED), timeoutMs);
      this.response.once("close", () => clearTimeout(timer));
    }
    const metadata: Metadata = Object.entries(headers).map(([name, value]) => [name, String(value)]);
    return {
      method: this.method,
      requests,
      signal: this.signal,
      deadline: timeoutMs <= MAX_TIMER_MS ? Date.now() + timeoutMs : Number.POSITIVE_INFINITY,
      metadata: metadata.filter(isEndToEnd),
      responseHeaders: [],
      responseTrailers: [],
      peer: joinHostPort(socket.remoteAddress ?? "", socket.remotePort ?? 0),
      admission: this.admission,
      abort: (error) => this.abort(error),
    };
  }

  private timeoutHeader(): number {
    const value = this.request.headers["connect-timeout-ms"];
    if (value === undefined) return Number.POSITIVE_INFINITY;
    if (/^\d{1,10}$/.test(String(value))) return Number(value);
    throw new InputError(
      "BAD_HEADER",
      `Connect-Timeout-Ms is ${quote(String(value))}; expected a whole number of milliseconds`,
    );
  }
}
