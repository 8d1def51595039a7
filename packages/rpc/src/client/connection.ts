import { type DescService, fromBinary } from "@bufbuild/protobuf";
import { compressionAlgorithms } from "@grpc/grpc-js";
import { PuzzledError } from "@puzzled/runtime";
import { type Client, clientOver } from "../service/client.js";
import { type Init, mapStream, streamsIn } from "../service/methods.js";
import type { Call, Invoke, Metadata } from "../wire/call.js";
import { encode } from "../wire/codec.js";
import { encodeChunk } from "../wire/encode-chunk.js";
import { isBrokenConnection } from "../wire/status.js";
import { Channel } from "./channel.js";
import { authorityOf } from "./link.js";
import { proxyVariableFor } from "./proxy.js";
import { clientContext } from "./tls.js";

/** Calls fail at once between tries to connect, which grpc-js would space out to two minutes. */
const MAX_RECONNECT_BACKOFF_MS = 2000;

export interface ConnectOptions {
  /** Sent as `authorization: Bearer TOKEN`. */
  token?: string;
  /** Turns TLS on. Each part is PEM; `{}` trusts the system's authorities and shows no certificate. */
  tls?: { ca?: Buffer; cert?: Buffer; key?: Buffer };
  /** Compresses requests with gzip, which speeds an upload over a slow network. Default: false. */
  compress?: boolean;
  /** Told of each call that has to wait for a worker, unless the call has an `onWaiting` of its own. */
  onWaiting?: () => void;
}

export interface Connection {
  /** A typed client for one of the server's services. Its failures are PuzzledErrors. */
  client<S extends DescService>(service: S): Client<S>;
  close(): void;
}

/** A typed client over anything that answers calls. */
export function clientOf<S extends DescService>(service: S, invoke: Invoke, always: Metadata = []): Client<S> {
  return clientOver(service, (method, requests, options) => {
    const encodeRequest = streamsIn(method) ? encodeChunk : encode;
    const own = Object.entries(options.metadata ?? {});
    const responses = invoke({
      method,
      requests: mapStream(requests, (request) => encodeRequest(method.input, request as Init)),
      signal: options.signal ?? new AbortController().signal,
      deadline: Date.now() + (options.timeoutMs ?? Number.POSITIVE_INFINITY),
      metadata: [...always.filter(([name]) => !options.metadata?.[name]), ...own],
      responseHeaders: [],
      responseTrailers: [],
      onWaiting: options.onWaiting,
    });
    return mapStream(responses, (bytes) => fromBinary(method.output, bytes));
  });
}

function unreachable(address: string, proxyVariable: string | undefined, error: Error): PuzzledError {
  const cause = error.message
    .replace(/^No connection established\. Last error: (Error: )?/, "")
    // grpc-js gives no cause when a proxy is down or refuses the tunnel.
    .replace(/^undefined$/, "the proxy made no connection");
  const route = proxyVariable ? ` through the proxy in ${proxyVariable} (NO_PROXY lists exceptions)` : "";
  const message = `the server at ${address} is out of reach${route}: ${cause.trim()}`;
  return new PuzzledError("UNAVAILABLE", "UNREACHABLE", message, {}, { cause: error });
}

/** Connects to a gateway or a service at `HOST:PORT`, when the first call is made. */
export function connect(address: string, { token, tls, compress, onWaiting }: ConnectOptions = {}): Connection {
  const context = tls && clientContext(tls);
  const proxyVariable = proxyVariableFor(authorityOf(address));
  const channel = new Channel(address, context && { context: () => context }, {
    "grpc.enable_http_proxy": proxyVariable ? 1 : 0,
    "grpc.max_reconnect_backoff_ms": MAX_RECONNECT_BACKOFF_MS,
    ...(compress ? { "grpc.default_compression_algorithm": compressionAlgorithms.gzip } : {}),
  });
  const metadata: Metadata = token ? [["authorization", `Bearer ${token}`]] : [];
  async function* invoke(call: Call): AsyncGenerator<Uint8Array> {
    try {
      yield* channel.invoke({ ...call, onWaiting: call.onWaiting ?? onWaiting });
    } catch (error) {
      if (!isBrokenConnection(error)) throw error;
      throw unreachable(address, proxyVariable, error);
    }
  }
  return {
    client: (service) => clientOf(service, invoke, metadata),
    close: () => channel.close(),
  };
}
