import type { Socket } from "node:net";
import {
  type ChannelOptions,
  Channel as GrpcChannel,
  type InterceptingListener,
  Metadata,
  status,
} from "@grpc/grpc-js";
import { splitHostPort } from "../wire/addresses.js";
import { Bag } from "../wire/bag.js";
import { socketCredentials } from "../wire/grpc-internals.js";
import { RemoteError } from "../wire/status.js";
import { type ClientTls, startTls } from "./tls.js";

/** After this many seconds with nothing received, the server is asked for a sign of life. */
const PROBE_AFTER_SECONDS = 3;
/** After this many, its calls fail. */
const MAX_SILENT_SECONDS = 10;
const TCP_KEEPALIVE_MS = 30_000;

export const IGNORE_EVENTS: InterceptingListener = {
  onReceiveMetadata() {},
  onReceiveMessage() {},
  onReceiveStatus() {},
};

/** The way to end a running call with an error. */
export type FailCall = (error: unknown) => void;

/**
 * One grpc-js channel, and so one connection at a time, watched for a server that has frozen or vanished. grpc-js's own
 * keepalive cannot do that job, since it drops running calls when a server begins a graceful shutdown.
 */
export class Link {
  readonly grpc: GrpcChannel;
  readonly running = new Bag<FailCall>();
  /** The calls that this side may have ended with an RST_STREAM frame. */
  resets = 0;
  private readonly sockets = new Set<Socket>();
  private watchdog: NodeJS.Timeout | undefined;
  private bytesRead = 0;
  private silentSeconds = 0;

  constructor(
    target: string,
    tls: ClientTls | undefined,
    options: ChannelOptions,
    private readonly onSilent: (error: RemoteError) => void,
  ) {
    const credentials = socketCredentials(tls !== undefined, async (tcp) => {
      this.sockets.add(tcp.setKeepAlive(true, TCP_KEEPALIVE_MS).once("close", () => this.sockets.delete(tcp)));
      return tls ? startTls(tcp, tls.context(), tls.serverName ?? splitHostPort(authorityOf(target)).host) : tcp;
    });
    this.grpc = new GrpcChannel(target, credentials, options);
  }

  add(call: FailCall): number {
    this.watchdog ??= setInterval(() => this.checkSilence(), 1000).unref();
    return this.running.add(call);
  }

  /** Seconds are counted in ticks, so that time in which this process was itself blocked or suspended does not count. */
  private checkSilence(): void {
    const bytesRead = [...this.sockets].reduce((sum, socket) => sum + socket.bytesRead, 0);
    if (bytesRead !== this.bytesRead) this.silentSeconds = 0;
    this.bytesRead = bytesRead;
    if (this.running.size === 0) {
      this.stopWatching();
    } else if (++this.silentSeconds === PROBE_AFTER_SECONDS) {
      this.probe();
    } else if (this.silentSeconds >= MAX_SILENT_SECONDS) {
      this.onSilent(new RemoteError("UNAVAILABLE", `it has not answered for ${MAX_SILENT_SECONDS} s`, []));
      for (const socket of this.sockets) socket.destroy();
    }
  }

  /** Any answer to this health check will do, even the refused connection of a server that is finishing its calls. */
  private probe(): void {
    const call = this.grpc.createCall("/grpc.health.v1.Health/Check", Number.POSITIVE_INFINITY, null, null, null);
    const timer = setTimeout(() => call.cancelWithStatus(status.CANCELLED, ""), MAX_SILENT_SECONDS * 1000).unref();
    call.start(new Metadata(), {
      ...IGNORE_EVENTS,
      onReceiveStatus: ({ code }) => {
        clearTimeout(timer);
        if (code !== status.CANCELLED) this.silentSeconds = 0;
      },
    });
    call.sendMessageWithContext({}, Buffer.alloc(0));
    call.halfClose();
    call.startRead();
  }

  private stopWatching(): void {
    clearInterval(this.watchdog);
    this.watchdog = undefined;
  }

  /** Calls that are still running fail with `error`. */
  close(error: unknown): void {
    for (const fail of this.running) fail(error);
    this.stopWatching();
    this.grpc.close();
  }
}

/** The `HOST:PORT` of a gRPC target such as `dns:///HOST:PORT`. */
export function authorityOf(target: string): string {
  return target.replace(/^dns:(\/\/[^/]*\/)?(?!\d+$)/, "");
}
