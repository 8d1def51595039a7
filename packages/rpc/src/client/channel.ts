import { type ChannelOptions, type Channel as GrpcChannel, type InterceptingListener, status } from "@grpc/grpc-js";
import type { Stream } from "../service/definition.js";
import { pathOf, streamsIn, streamsOut } from "../service/methods.js";
import { AsyncQueue } from "../wire/async-queue.js";
import { CANCELLED, type Call, onAbort, WAITING_HEADER } from "../wire/call.js";
import { asBuffer, DETAILS_TRAILER, fromGrpcMetadata, toGrpcMetadata } from "../wire/grpc-metadata.js";
import { decodeStatus } from "../wire/status.js";
import { type FailCall, IGNORE_EVENTS, Link } from "./link.js";
import type { ClientTls } from "./tls.js";

type GrpcCall = ReturnType<GrpcChannel["createCall"]>;

/** How much of a download may be unread. HTTP/2's default of 64 KB would hold a distant one to a few MB a second. */
const WINDOW_BYTES = 4 * 2 ** 20;
const SLOW_READER_POLL_MS = 100;

/**
 * HTTP/2 servers drop a connection, with all of its calls, once its client has reset about 1,000 streams in a burst. So no
 * connection is given more calls than could be cancelled without reaching this number.
 */
const MAX_RESETS = 700;

const DEFAULT_OPTIONS: ChannelOptions = {
  "grpc.enable_channelz": 0,
  "grpc.use_local_subchannel_pool": 1,
  "grpc-node.flow_control_window": WINDOW_BYTES,
};

/** Sends calls to one gRPC target, with their messages left encoded. It opens more connections when it needs them. */
export class Channel {
  private links: Link[];
  private isClosed = false;

  constructor(
    private readonly target: string,
    private readonly tls?: ClientTls,
    private readonly options: ChannelOptions = {},
  ) {
    this.links = [this.openLink()];
  }

  async *invoke(call: Call): AsyncGenerator<Uint8Array> {
    if (this.isClosed) throw CANCELLED;
    const link = this.linkWithRoom();
    const stream = link.grpc.createCall(pathOf(call.method), call.deadline, null, null, null);
    const responses = new AsyncQueue<Uint8Array>(() => stream.startRead());
    const upload = new Upload(stream, streamsIn(call.method));
    const fail: FailCall = (error) => {
      responses.abort(error);
      upload.stop();
      stream.cancelWithStatus(status.CANCELLED, "cancelled by the client");
    };
    let ended = false;
    const key = link.add(fail);
    const listener: InterceptingListener = {
      onReceiveMetadata(headers) {
        call.responseHeaders.push(...fromGrpcMetadata(headers));
        if (headers.get(WAITING_HEADER).length > 0) call.onWaiting?.();
      },
      onReceiveMessage: (message: Buffer) => responses.push(message),
      onReceiveStatus: ({ code, details, metadata }) => {
        ended = true;
        upload.stop();
        call.responseTrailers.push(...fromGrpcMetadata(metadata));
        const trailer = metadata.get(DETAILS_TRAILER)[0] as Buffer | undefined;
        responses.end(code === status.OK ? undefined : decodeStatus(code, details, trailer));
        // Only a refusal of a whole request, with the server's details, is sure to have needed no reset.
        const isRefusal = trailer && code !== status.DEADLINE_EXCEEDED && !streamsIn(call.method);
        if (code !== status.OK && !isRefusal) link.resets++;
        link.running.remove(key);
        if (isSpent(link) && link.running.size === 0) this.closeLink(link, CANCELLED);
        // grpc-js's side of the call lives until a full collection, and should not keep ours with it.
        Object.assign(listener, IGNORE_EVENTS);
      },
    };
    stream.start(toGrpcMetadata(call.metadata), listener);
    const stopListening = onAbort(call.signal, fail);
    upload.send(call.requests).catch((error) => ended || fail(error));
    const poll = streamsOut(call.method) ? reserveWindowIfSlow(call, responses, fail) : undefined;
    try {
      yield* responses;
    } finally {
      clearInterval(poll);
      stopListening();
      if (!ended) fail(undefined);
    }
  }

  private linkWithRoom(): Link {
    const found = this.links.find((link) => !isSpent(link) && link.resets + link.running.size < MAX_RESETS);
    return found ?? this.links[this.links.push(this.openLink()) - 1];
  }

  private openLink(): Link {
    const options = { ...DEFAULT_OPTIONS, ...this.options };
    const link: Link = new Link(this.target, this.tls, options, (error) => this.closeLink(link, error));
    return link;
  }

  private closeLink(link: Link, error: unknown): void {
    if (!this.links.includes(link)) return;
    this.links = this.links.filter((other) => other !== link);
    link.close(error);
  }

  /** Calls that are still running fail with `error`. */
  close(error: unknown = CANCELLED): void {
    this.isClosed = true;
    for (const link of this.links) this.closeLink(link, error);
  }
}

/** A spent link takes no new calls, and is closed after its last. */
function isSpent(link: Link): boolean {
  return link.resets >= MAX_RESETS / 2;
}

/** The window fills only behind a slow reader, so its memory is reserved when the reader is first seen to lag. */
function reserveWindowIfSlow(
  { reserve }: Call,
  responses: AsyncQueue<Uint8Array>,
  fail: FailCall,
): NodeJS.Timeout | undefined {
  if (!reserve) return undefined;
  const poll = setInterval(() => {
    if (responses.isReaderWaiting) return;
    clearInterval(poll);
    try {
      reserve(WINDOW_BYTES);
    } catch (error) {
      fail(error);
    }
  }, SLOW_READER_POLL_MS);
  return poll;
}

/** Sends a call's requests with backpressure: each waits until the one before it has been written. */
class Upload {
  private stopped = false;
  private resume: (() => void) | undefined;

  constructor(
    private readonly stream: GrpcCall,
    private readonly isStreaming: boolean,
  ) {}

  async send(requests: Stream<Uint8Array>): Promise<void> {
    if (!this.stopped && Array.isArray(requests) && requests.length === 1) {
      this.stream.sendMessageWithContext({}, asBuffer(requests[0]));
      this.stream.halfClose();
      return;
    }
    for await (const request of requests) {
      if (this.stopped) return;
      const sent = new Promise<void>((resolve) => {
        this.resume = resolve;
        this.stream.sendMessageWithContext({ callback: () => resolve() }, asBuffer(request));
      });
      if (this.isStreaming) await sent;
      if (this.stopped) return;
    }
    if (!this.stopped) this.stream.halfClose();
  }

  stop(): void {
    this.stopped = true;
    this.resume?.();
  }
}
