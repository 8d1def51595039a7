import type { IncomingMessage, ServerResponse } from "node:http";
import type { DescMethod } from "@bufbuild/protobuf";
import { InputError, type PuzzledError, quote } from "@puzzled/rpc/core";
import {
  CANCELLED,
  DEADLINE_EXCEEDED,
  type IncomingCall,
  isEndToEnd,
  joinHostPort,
  type Metadata,
  requestTooLarge,
  type ServerSettings,
  stalled,
  untilAborted,
} from "@puzzled/rpc/server";
import type { Stream } from "@puzzled/rpc/service";

export type HttpLimits = Pick<ServerSettings, "maxRequestBytes" | "maxStallSeconds">;

/** How long a client has to take an error, or to stop sending after one, before its socket is closed. */
const LINGER_MS = 5000;
const MAX_TIMER_MS = 2 ** 31 - 1;

/** One HTTP request and its response, as the makings of a call. */
export class Exchange {
  private readonly controller = new AbortController();
  readonly signal: AbortSignal = this.controller.signal;

  constructor(
    readonly request: IncomingMessage,
    readonly response: ServerResponse,
    private readonly limits: HttpLimits,
  ) {
    response.once("close", () => this.controller.abort(CANCELLED));
    response.once("finish", () => {
      if (request.complete) return;
      // Closing at once would reset the connection, and could take the answer with it.
      request.resume();
      setTimeout(() => request.complete || request.destroy(), LINGER_MS).unref();
    });
  }

  abort(error: PuzzledError): void {
    if (this.signal.aborted) return;
    this.controller.abort(error);
    setTimeout(() => this.response.writableFinished || this.response.destroy(), LINGER_MS).unref();
  }

  /** The request's body, under the stall limit and, if it is one message, the size limit. */
  async *body(isOneMessage: boolean): AsyncGenerator<Uint8Array> {
    const { maxRequestBytes, maxStallSeconds } = this.limits;
    const maxBytes = isOneMessage ? maxRequestBytes : Number.POSITIVE_INFINITY;
    if (Number(this.request.headers["content-length"]) > maxBytes) throw requestTooLarge(maxRequestBytes);
    const chunks = this.request.iterator({ destroyOnReturn: false });
    try {
      for (let total = 0; ; ) {
        const stall = setTimeout(
          () => this.abort(stalled("no more of the request arrived", maxStallSeconds)),
          maxStallSeconds * 1000,
        );
        const next = await untilAborted(
          this.signal,
          chunks.next().catch(() => Promise.reject(CANCELLED)),
        ).finally(() => clearTimeout(stall));
        if (next.done) return;
        total += next.value.length;
        if (total > maxBytes) throw requestTooLarge(maxRequestBytes);
        yield next.value;
      }
    } finally {
      void chunks.return?.();
    }
  }

  /** `timeoutMs` defaults to the request's `Connect-Timeout-Ms` header. */
  call(method: DescMethod, requests: Stream<Uint8Array>, timeoutMs: number = this.timeoutHeader()): IncomingCall {
    const { headers, socket } = this.request;
    if (timeoutMs <= MAX_TIMER_MS) {
      const timer = setTimeout(() => this.abort(DEADLINE_EXCEEDED), timeoutMs);
      this.response.once("close", () => clearTimeout(timer));
    }
    const metadata: Metadata = Object.entries(headers).map(([name, value]) => [name, String(value)]);
    return {
      method,
      requests,
      signal: this.signal,
      deadline: timeoutMs <= MAX_TIMER_MS ? Date.now() + timeoutMs : Number.POSITIVE_INFINITY,
      metadata: metadata.filter(isEndToEnd),
      responseHeaders: [],
      responseTrailers: [],
      peer: joinHostPort(socket.remoteAddress ?? "", socket.remotePort ?? 0),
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
