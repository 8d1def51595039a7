// Everything that this project takes from grpc-js without a public way to do so. The tests beside this file fail if an
// upgrade of grpc-js moves any of it.
import type { Http2Server, ServerHttp2Stream, ServerOptions } from "node:http2";
import type { Socket } from "node:net";
import {
  CallCredentials,
  ChannelCredentials,
  type experimental,
  type Server,
  type ServerInterceptingCallInterface,
} from "@grpc/grpc-js";

interface ServerInternals {
  commonServerOptions: ServerOptions;
  createHttp2Server(credentials: unknown): Http2Server;
}

/** Adds `options` to the HTTP/2 servers that `server` makes when it binds, and shows each one to `onCreate`. */
export function customiseHttp2(server: Server, options: ServerOptions, onCreate: (server: Http2Server) => void): void {
  const internals = server as unknown as ServerInternals;
  const create = internals.createHttp2Server.bind(server);
  Object.assign(internals.commonServerOptions, options);
  internals.createHttp2Server = (credentials) => {
    const created = create(credentials);
    onCreate(created);
    return created;
  };
}

/**
 * Takes over the reading of a call's HTTP/2 stream, which is left paused, and gives its `grpc-encoding`. grpc-js would
 * buffer and decompress whole messages before any memory could be reserved for them.
 */
export function takeStream(call: ServerInterceptingCallInterface): { stream: ServerHttp2Stream; encoding: string } {
  const { stream, incomingEncoding } = call as unknown as { stream: ServerHttp2Stream; incomingEncoding: string };
  stream.removeAllListeners("data");
  return { stream, encoding: incomingEncoding };
}

/** Channel credentials that leave each new TCP socket to `prepare`, which returns it or a TLS socket over it. */
export function socketCredentials(secure: boolean, prepare: (socket: Socket) => Promise<Socket>): ChannelCredentials {
  const connector: experimental.SecureConnector = {
    connect: async (socket) => ({ socket: await prepare(socket), secure }),
    waitForReady: async () => {},
    getCallCredentials: () => CallCredentials.createEmpty(),
    destroy() {},
  };
  return new (class extends ChannelCredentials {
    _isSecure = (): boolean => secure;
    _equals = (other: ChannelCredentials): boolean => other === this;
    _createSecureConnector = (): experimental.SecureConnector => connector;
  })();
}
