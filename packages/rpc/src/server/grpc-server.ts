import { constants, type Http2Session, type ServerHttp2Stream, type ServerOptions } from "node:http2";
import type { DescMethod } from "@bufbuild/protobuf";
import { Server, type ServerCredentials, ServerInterceptingCall } from "@grpc/grpc-js";
import type { MemoryBudget } from "../service/memory.js";
import { pathOf } from "../service/methods.js";
import { customiseHttp2 } from "../wire/grpc-internals.js";
import { asBuffer } from "../wire/grpc-metadata.js";
import { ClientConnection } from "./client-connection.js";
import { serveCall } from "./grpc-call.js";
import { WindowBudget } from "./receive-window.js";
import type { Router } from "./router.js";

const HTTP2_OPTIONS: ServerOptions = {
  // On a slow link, the answers to pings wait behind the upload.
  maxOutstandingPings: 1000,
  settings: {
    // Above what the queues hold, so that a gateway's health checks never wait behind its calls.
    maxConcurrentStreams: 16_384,
    // Each frame costs a call from C++ into JavaScript, and the default is 16 KB.
    maxFrameSize: 2 ** 20,
  },
};

/** The gRPC port. Calls are taken at grpc-js's interceptor, since its stream handlers buffer sixteen messages of any size. */
export class GrpcServer {
  private readonly server: Server;
  private readonly connections = new Map<Http2Session | undefined, ClientConnection>();

  constructor(router: Router, memory: MemoryBudget) {
    const methods = new Map(router.methods.map((method) => [pathOf(method), method]));
    const connectionOf = ({ session }: ServerHttp2Stream): ClientConnection | undefined =>
      this.connections.get(session);
    this.server = new Server({
      "grpc.enable_channelz": 0,
      interceptors: [
        ({ path }, call) =>
          new ServerInterceptingCall(call, {
            start: () => serveCall(methods.get(path) as DescMethod, call, router, connectionOf),
          }),
      ],
    });
    const unused = (): void => {};
    for (const path of methods.keys()) this.server.register(path, unused, asBuffer, unused, "unary");

    const windows = new WindowBudget(memory);
    customiseHttp2(this.server, HTTP2_OPTIONS, (http2) =>
      http2.on("session", (session) => {
        this.connections.set(session, new ClientConnection(session, windows));
        session.once("close", () => this.connections.delete(session));
      }),
    );
  }

  /** Resolves with the port that it listens on. */
  bind(address: string, credentials: ServerCredentials): Promise<number> {
    return new Promise((resolve, reject) => {
      this.server.bindAsync(address, credentials, (error, port) => (error ? reject(error) : resolve(port)));
    });
  }

  /** Takes no more calls, and resolves when the running ones have ended. */
  close(): Promise<unknown> {
    return new Promise((resolve) => this.server.tryShutdown(resolve));
  }

  /** Closes the port and its connections at once. */
  destroy(): void {
    this.server.forceShutdown();
    for (const { session } of this.connections.values()) {
      session.close();
      session.destroy(undefined, constants.NGHTTP2_CANCEL);
    }
  }
}
