import type { DescMethod, DescService } from "@bufbuild/protobuf";
import { flagOf, PuzzledError, toPuzzledError } from "../core/index.js";
import type { Stream } from "../service/definition.js";
import { streamsOut } from "../service/methods.js";
import { abortError, CANCELLED, type Call, type Invoke, metadataValue } from "../wire/call.js";
import type { Telemetry } from "./telemetry.js";
import type { Tokens } from "./tokens.js";

/** A service, and what answers its calls. */
export interface Route {
  service: DescService;
  invoke: Invoke;
  /** What the health service says of it. Default: serving. */
  isServing?(): boolean;
  /** Its long calls, running or waiting. Health checks report it, so gateways see each other's work. */
  load?(): number;
  /**
   * "api", the default, needs a token and is logged, counted and traced. "token" only needs the
   * token, and "open" needs nothing.
   */
  access?: "api" | "token" | "open";
}

/** A call as a transport hands it over. */
export interface IncomingCall extends Call {
  peer: string;
  /** Aborts `signal`, after which the transport ends the call with `error`. */
  abort(error: PuzzledError): void;
}

export interface RouterOptions {
  tokens: Tokens;
  telemetry: Telemetry;
  maxStallSeconds: number;
}

/** What every call passes through, on any transport: the token check, the stall limit and the records. */
export class Router {
  private readonly routes: Map<string, Route>;
  private readonly running = new Set<IncomingCall>();

  constructor(
    routes: Route[],
    private readonly options: RouterOptions,
  ) {
    this.routes = new Map(routes.map((route) => [route.service.typeName, route]));
    options.telemetry.metrics.watch(
      "puzzled_calls_in_flight",
      "Calls that have not ended.",
      {},
      () => this.running.size,
    );
  }

  get services(): DescService[] {
    return [...this.routes.values()].map(({ service }) => service);
  }

  /** `invoke` does this too. It is for a transport that reads a whole body before it starts a call. */
  authenticate(method: DescMethod, authorization: string | undefined): void {
    if (this.routes.get(method.parent.typeName)?.access !== "open") this.options.tokens.check(authorization);
  }

  /** Answers `call`. Whatever it throws is a PuzzledError. */
  async *invoke(call: IncomingCall): AsyncGenerator<Uint8Array> {
    const route = this.routes.get(call.method.parent.typeName) as Route;
    const { access = "api" } = route;
    const authorization = metadataValue(call.metadata, "authorization");
    call.metadata = call.metadata.filter(([name]) => name !== "authorization");
    const record = access === "api" ? this.options.telemetry.observe(call, call.peer) : undefined;
    let outcome: PuzzledError | undefined = CANCELLED;
    let stall: NodeJS.Timeout | undefined;
    this.running.add(call);
    try {
      this.authenticate(call.method, authorization);
      for await (const response of route.invoke({ ...call, requests: this.watchUpload(call) })) {
        if (streamsOut(call.method)) stall = this.stallTimer(call, "the reader took no response");
        yield response;
        clearTimeout(stall);
      }
      outcome = undefined;
    } catch (error) {
      outcome = call.signal.aborted ? abortError(call.signal) : toPuzzledError(error);
      throw outcome;
    } finally {
      clearTimeout(stall);
      this.running.delete(call);
      record?.(outcome && call.signal.aborted ? abortError(call.signal) : outcome);
    }
  }

  /** Times each wait for a request, but not the time in which nobody asks for one. */
  private async *watchUpload(call: IncomingCall): AsyncGenerator<Uint8Array> {
    const requests: Stream<Uint8Array> = call.requests;
    const startTimer = (): NodeJS.Timeout => this.stallTimer(call, "no request message arrived");
    let stall = startTimer();
    try {
      for await (const request of requests) {
        clearTimeout(stall);
        yield request;
        stall = startTimer();
      }
    } finally {
      clearTimeout(stall);
    }
  }

  private stallTimer(call: IncomingCall, what: string): NodeJS.Timeout {
    const seconds = this.options.maxStallSeconds;
    return setTimeout(() => call.abort(stalled(what, seconds)), seconds * 1000);
  }

  abortAll(error: PuzzledError): void {
    for (const call of this.running) call.abort(error);
  }
}

export function stalled(what: string, seconds: number): PuzzledError {
  const limit = flagOf("maxStallSeconds");
  return new PuzzledError("DEADLINE_EXCEEDED", "STALLED", `${what} for ${seconds} s (${limit})`, { limit });
}
