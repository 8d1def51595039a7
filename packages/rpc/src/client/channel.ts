import {
  type ChannelCredentials,
  type ChannelOptions,
  connectivityState,
  credentials,
  Channel as GrpcChannel,
  status,
} from "@grpc/grpc-js";
import type { Stream } from "../service/definition.js";
import { pathOf, streamsIn } from "../service/methods.js";
import { AsyncQueue } from "../wire/async-queue.js";
import { CANCELLED, type Call, onAbort, WAITING_HEADER } from "../wire/call.js";
import { asBuffer, DETAILS_TRAILER, fromGrpcMetadata, toGrpcMetadata } from "../wire/grpc-metadata.js";
import { decodeStatus, RemoteError } from "../wire/status.js";

type GrpcCall = ReturnType<GrpcChannel["createCall"]>;

const CONNECT_TIMEOUT_MS = 15_000;

const DEFAULT_OPTIONS: ChannelOptions = {
  "grpc.enable_channelz": 0,
  "grpc.use_local_subchannel_pool": 1,
  // The default of 64 KB would hold a distant download to a few MB a second.
  "grpc-node.flow_control_window": 4 * 2 ** 20,
};

/** A connection to one gRPC target, which sends calls with their messages left encoded. */
export class Channel {
  private readonly channel: GrpcChannel;
  /** For each running call, the way to fail it. */
  private readonly running = new Set<(error: unknown) => void>();

  constructor(
    target: string,
    security: ChannelCredentials = credentials.createInsecure(),
    options: ChannelOptions = {},
  ) {
    this.channel = new GrpcChannel(target, security, { ...DEFAULT_OPTIONS, ...options });
  }

  async *invoke(call: Call): AsyncGenerator<Uint8Array> {
    const stream = this.channel.createCall(pathOf(call.method), call.deadline, null, null, null);
    const responses = new AsyncQueue<Uint8Array>(() => stream.startRead());
    const upload = new Upload(stream, streamsIn(call.method));
    const fail = (error: unknown): void => {
      responses.abort(error);
      upload.stop();
      stream.cancelWithStatus(status.CANCELLED, "cancelled by the client");
    };
    let ended = false;
    stream.start(toGrpcMetadata(call.metadata), {
      onReceiveMetadata(headers) {
        call.responseHeaders.push(...fromGrpcMetadata(headers));
        if (headers.get(WAITING_HEADER).length > 0) call.onWaiting?.();
      },
      onReceiveMessage: (message: Buffer) => responses.push(message),
      onReceiveStatus({ code, details, metadata }) {
        ended = true;
        upload.stop();
        call.responseTrailers.push(...fromGrpcMetadata(metadata));
        const trailer = metadata.get(DETAILS_TRAILER)[0] as Buffer | undefined;
        responses.end(code === status.OK ? undefined : decodeStatus(code, details, trailer));
      },
    });
    const stopListening = onAbort(call.signal, fail);
    upload.send(call.requests).catch((error) => ended || fail(error));
    const connecting = this.watchConnecting(fail);
    this.running.add(fail);
    try {
      yield* responses;
    } finally {
      clearTimeout(connecting);
      this.running.delete(fail);
      stopListening();
      if (!ended) fail(undefined);
    }
  }

  /** grpc-js would wait for ever on a peer that takes the connection and says nothing. */
  private watchConnecting(fail: (error: unknown) => void): NodeJS.Timeout | undefined {
    if (this.channel.getConnectivityState(false) === connectivityState.READY) return undefined;
    return setTimeout(() => {
      if (this.channel.getConnectivityState(false) !== connectivityState.CONNECTING) return;
      fail(new RemoteError("UNAVAILABLE", `no connection after ${CONNECT_TIMEOUT_MS / 1000} s`, []));
    }, CONNECT_TIMEOUT_MS);
  }

  /** Calls that are still running fail with `error`. */
  close(error: unknown = CANCELLED): void {
    for (const fail of this.running) fail(error);
    this.channel.close();
  }
}

/** Sends a call's requests, each when the last has left, until they or the call end. */
class Upload {
  private stopped = false;
  private resume: (() => void) | undefined;

  constructor(
    private readonly stream: GrpcCall,
    private readonly isStreaming: boolean,
  ) {}

  async send(requests: Stream<Uint8Array>): Promise<void> {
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
