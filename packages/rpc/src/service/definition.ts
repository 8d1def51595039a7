import type { DescMessage, DescMethod, DescService, MessageInitShape, MessageShape } from "@bufbuild/protobuf";
import type { LimitTable, LimitValues, Stop } from "@puzzled/runtime";

/** What a handler is told about its call. */
export interface CallContext<L> {
  /** Goes off on a cancellation or a deadline. Add a time limit with `stop.within`. */
  stop: Stop;
  /** When the call will fail with DEADLINE_EXCEEDED, on the clock of `Date.now`. Default: never. */
  deadline?: number;
  /** Goes off a moment before a server that is shutting down fails the call. Work with a partial answer may return it. */
  shutdown?: Stop;
  limits: L;
  /** The most threads that this call should keep busy, its own included. */
  threads: number;
  /** Whether the call runs in its caller's own process, as a command's does, and not in a server. */
  isLocal?: boolean;
  /**
   * Adds `bytes` to the memory set aside for this call, until it ends. Call it before allocating.
   * It throws LIMIT_EXCEEDED if the call could never fit, and BUSY if it does not fit just now.
   */
  reserve(bytes: number): void;
}

export type Stream<T> = AsyncIterable<T> | Iterable<T>;

/** A method's shape in a generated service descriptor. */
export type MethodShape = Pick<DescMethod, "methodKind"> & { input: DescMessage; output: DescMessage };
export type StreamsIn = { methodKind: "client_streaming" | "bidi_streaming" };
export type StreamsOut = { methodKind: "server_streaming" | "bidi_streaming" };

type Handler<M extends MethodShape, L> = (
  request: M extends StreamsIn ? AsyncIterable<MessageShape<M["input"]>> : MessageShape<M["input"]>,
  context: CallContext<L>,
) => M extends StreamsOut
  ? Stream<MessageInitShape<M["output"]>>
  : MessageInitShape<M["output"]> | Promise<MessageInitShape<M["output"]>>;

/**
 * A service's methods, as functions from messages to messages. The same handlers serve a local
 * command on its own thread and a server on a worker thread. A generator is resumed only as fast
 * as its reader reads.
 */
export type Handlers<S extends DescService, L> = { [K in keyof S["method"]]: Handler<S["method"][K], L> };

/** What a server or a command must know of a service. It loads no engine until asked. */
export interface ServiceDefinition<S extends DescService = DescService, T extends LimitTable = LimitTable> {
  name: "csp" | "jigsaw" | "knight";
  descriptor: S;
  limits: T;
  /** A module whose default export is `runOnWorker(descriptor, handlers)`, from `@puzzled/rpc/worker`. */
  worker: URL;
  loadHandlers(): Promise<Handlers<S, LimitValues<T>>>;
  /**
   * By method, whether a request is sure to take no more than a few tens of milliseconds. Those
   * run on a thread of their own, so they never wait behind long ones. It is asked on the server's
   * main thread, of small single requests only.
   */
  isQuick?: { [K in keyof S["method"]]?: (request: MessageShape<S["method"][K]["input"]>) => boolean };
  /**
   * Tries each small single request on the event loop for 2 ms, then on the quick thread for 50 ms, and only then queues it
   * for a worker. Those handlers must poll `stop` about every millisecond, and `reserve` before they allocate.
   */
  quickFirst?: boolean;
  /** By method, the RPC to name when a reply would pass 4 MB: `{ solve: "SolveStream" }`. */
  streamingForms?: { [K in keyof S["method"]]?: string };
}

/** The part of a definition that a server's main thread reads, for any service. */
export interface AnyService
  extends Pick<ServiceDefinition, "name" | "descriptor" | "limits" | "worker" | "quickFirst"> {
  loadHandlers(): Promise<object>;
  isQuick?: Partial<Record<string, (request: never) => boolean>>;
  streamingForms?: Partial<Record<string, string>>;
}
