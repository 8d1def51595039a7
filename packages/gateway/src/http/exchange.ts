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

/** The units of a `grpc-timeout` header. */
const UNIT_MS: Record<string, number> = { H: 3_600_000, M: 60_000, S: 1000, m: 1, u: 1e-3, n: 1e-6 };

/** One HTTP request for a method, and its response. It turns them into a call, which ends if the connection closes. */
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
        this.admission.sending.noteProgress();
        yield next.value;
      }
    } finally {
      void chunks.return?.();
    }
  }

  /** `timeoutMs` defaults to the request's `Connect-Timeout-Ms` or `Grpc-Timeout` header. */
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
    const { "connect-timeout-ms": connect, "grpc-timeout": grpc } = this.request.headers as Record<
      string,
      string | undefined
    >;
    if (connect !== undefined) {
      if (/^\d{1,10}$/.test(connect)) return Number(connect);
      throw new InputError(
        "BAD_HEADER",
        `Connect-Timeout-Ms is ${quote(connect)}; expected a whole number of milliseconds`,
      );
    }
    if (grpc === undefined) return Number.POSITIVE_INFINITY;
    const [, count, unit] = /^(\d{1,8})([HMSmun])$/.exec(grpc) ?? [];
    if (unit) return Math.ceil(Number(count) * UNIT_MS[unit]);
    throw new InputError(
      "BAD_HEADER",
      `Grpc-Timeout is ${quote(grpc)}; expected a number and a unit, such as 500m or 5S`,
    );
  }
}
