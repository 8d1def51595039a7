import type { DescMethod, DescService } from "@bufbuild/protobuf";
import { InputError, type PuzzledError, toPuzzledError } from "@puzzled/runtime";
import { busy, type MemoryBudget } from "../service/memory.js";
import { single, streamsIn } from "../service/methods.js";
import { Bag } from "../wire/bag.js";
import { abortError, CANCELLED, type Call, type Invoke, metadataValue } from "../wire/call.js";
import type { CallSignal } from "../wire/call-signal.js";
import { RequestAdmission } from "./admission.js";
import type { Backlog } from "./backlog.js";
import { ANONYMOUS, forwardedCaller } from "./callers.js";
import type { ServerSettings } from "./settings.js";
import { isEmptyMessage } from "./stall-watch.js";
import type { Telemetry } from "./telemetry.js";
import type { Tokens } from "./tokens.js";

/** Node takes 128 headers, and each hop adds some of its own. */
const MAX_METADATA_ENTRIES = 100;
const STALL_CHECK_MS = 100;

/** A service, and what answers its calls. */
export interface Route {
  service: DescService;
  invoke: Invoke;
  /** A call's responses, if a brief trial on the event loop finds them. A gateway coalesces calls to such a service. */
  tryAtOnce?: (method: DescMethod, request: Uint8Array) => Promise<Uint8Array[] | undefined>;
  /** Whether the health service reports it as serving. Default: serving. */
  isServing?(): boolean;
  /** Its long calls, running or waiting. Health checks report it, so gateways see each other's work. */
  load?(): number;
  /** Health checks report it, so that a gateway knows when a waiting call could start. */
  capacity?: { workers: number; maxQueuedCalls: number };
  backlog?: Backlog;
  /** How many large uploads one caller may have under way. Default: as many as the memory budget holds. */
  maxUploads?(): number;
  /** Whether a gateway may say who the caller is. That is believed only of a call whose token has no name. */
  acceptsForwardedCaller?: boolean;
  /** Told a moment before a shutdown fails the running calls, so that they can return their best answers so far. */
  wrapUp?(): void;
  /**
   * "api", the default, needs a token and is logged, counted and traced. "token" only needs the
   * token, and "open" needs nothing. Those two take only small requests.
   */
  access?: "api" | "token" | "open";
}

/** A call as a transport hands it over. Its signal aborts when it ends, however it ends. */
export interface IncomingCall extends Call {
  peer: string;
  admission: RequestAdmission;
  /** Aborts `signal`, after which the transport ends the call with `error`. */
  abort(error: PuzzledError): void;
}

export interface RouterOptions extends Pick<ServerSettings, "maxRequestBytes" | "maxStallSeconds"> {
  tokens: Tokens;
  telemetry: Telemetry;
  memory: MemoryBudget;
}

/** What every call passes through, on any transport: the token check, the limits and the records. */
export class Router {
  private readonly routes: Map<DescService, Route>;
  private readonly running = new Bag<IncomingCall>();
  /** One timer for all calls costs a small call less than timers of its own. */
  private stallTimer: NodeJS.Timeout | undefined;

  constructor(
    routes: Route[],
    private readonly options: RouterOptions,
  ) {
    this.routes = new Map(routes.map((route) => [route.service, route]));
    options.telemetry.metrics.watch(
      "puzzled_calls_in_flight",
      "Calls that have not ended.",
      {},
      () => this.running.size,
    );
  }

  get methods(): DescMethod[] {
    return [...this.routes.keys()].flatMap(({ methods }) => methods);
  }

  get maxStallSeconds(): number {
    return this.options.maxStallSeconds;
  }

  admissionFor(method: DescMethod, signal: CallSignal): RequestAdmission {
    const { access = "api" } = this.routes.get(method.parent) as Route;
    return new RequestAdmission(
      this.options.memory,
      signal,
      access === "api" ? this.options.maxRequestBytes : undefined,
    );
  }

  /** Answers `call`. Whatever it throws is a PuzzledError. */
  async *invoke(call: IncomingCall): AsyncGenerator<Uint8Array> {
    const route = this.routes.get(call.method.parent) as Route;
    const { access = "api" } = route;
    const authorization = metadataValue(call.metadata, "authorization");
    call.metadata = call.metadata.filter(([name]) => name !== "authorization");
    const record = access === "api" ? this.options.telemetry.observe(call, call.peer) : undefined;
    const { reading } = call.admission;
    let outcome: PuzzledError | undefined = CANCELLED;
    const key = this.running.add(call);
    this.stallTimer ??= setInterval(() => this.endStalledCalls(), STALL_CHECK_MS).unref();
    try {
      if (access !== "open") call.caller = this.options.tokens.check(authorization);
      if (call.caller === ANONYMOUS && route.acceptsForwardedCaller) call.caller = forwardedCaller(call) ?? ANONYMOUS;
      checkMetadata(call);
      if (route.maxUploads && streamsIn(call.method)) this.checkUploads(call, route.maxUploads());
      // These are set on the call itself, since a copy with more fields takes V8 a twentieth of a small call's time.
      call.reserve = (bytes) => call.admission.memory.reserve(bytes);
      call.reservedBytes = () => call.admission.reservedBytes;
      call.requests = streamsIn(call.method) ? await afterFirst(watchUpload(call)) : [await onlyRequest(call)];
      for await (const response of route.invoke(call)) {
        reading.startWaiting();
        yield response;
        reading.stopWaiting();
      }
      outcome = undefined;
    } catch (error) {
      outcome = call.signal.aborted ? abortError(call.signal) : toPuzzledError(error);
      throw outcome;
    } finally {
      this.running.remove(key);
      record?.(outcome && call.signal.aborted ? abortError(call.signal) : outcome);
    }
  }

  /**
   * Refuses an upload before its first message is read. An overloaded client would otherwise start more and more of them,
   * each slower than the last. One that has sent nothing large holds no memory, and does not count.
   */
  private checkUploads(call: IncomingCall, max: number): void {
    const isRival = (other: IncomingCall): boolean =>
      other !== call &&
      other.caller === call.caller &&
      other.method.parent === call.method.parent &&
      streamsIn(other.method);
    const uploads = [...this.running].filter((other) => isRival(other) && other.admission.reservedBytes > 0).length;
    if (uploads >= max) throw busy(`${uploads} of your uploads are under way`);
  }

  private endStalledCalls(): void {
    const seconds = this.maxStallSeconds;
    for (const call of this.running) {
      const error = call.admission.sending.errorAfter(seconds) ?? call.admission.reading.errorAfter(seconds);
      if (error) call.abort(error);
    }
    if (this.running.size > 0) return;
    clearInterval(this.stallTimer);
    this.stallTimer = undefined;
  }

  abortAll(error: PuzzledError): void {
    for (const call of this.running) call.abort(error);
  }
}

async function onlyRequest({ requests, admission: { sending } }: IncomingCall): Promise<Uint8Array> {
  sending.startWaiting();
  const request = await single(requests);
  sending.stopWaiting();
  return request;
}

/** Times each wait for a request, but not the time in which nobody asks for one. */
async function* watchUpload({ requests, admission }: IncomingCall): AsyncGenerator<Uint8Array> {
  const { sending } = admission;
  sending.startWaiting();
  try {
    for await (const request of requests) {
      sending.stopWaiting(!isEmptyMessage(request));
      admission.expect(request.length);
      yield request;
      sending.startWaiting();
    }
  } finally {
    sending.stopWaiting();
  }
}

/** The same stream, once it has begun. Until then a call takes no worker, replica or place in a queue. */
async function afterFirst(requests: AsyncGenerator<Uint8Array>): Promise<AsyncGenerator<Uint8Array>> {
  const first = [await requests.next()];
  return (async function* () {
    // Taking it out of the list lets a large first message be freed.
    if (!first[0].done) yield first.pop()?.value;
    yield* requests;
  })();
}

function checkMetadata({ metadata }: Call): void {
  if (metadata.length <= MAX_METADATA_ENTRIES) return;
  throw new InputError(
    "LIMIT_EXCEEDED",
    `the call has ${metadata.length} metadata entries, and may have ${MAX_METADATA_ENTRIES}`,
  );
}
