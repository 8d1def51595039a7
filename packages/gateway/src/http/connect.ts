import { fromBinary, type Message } from "@bufbuild/protobuf";
import { createConnectRouter, createContextKey, createContextValues, type HandlerContext } from "@connectrpc/connect";
import { encodeEnvelope } from "@connectrpc/connect/protocol";
import {
  compressionGzip,
  universalRequestFromNodeRequest,
  universalResponseToNodeResponse,
} from "@connectrpc/connect-node";
import { onAbort, type Router } from "@puzzled/rpc/server";
import { mapStream, single, streamsOut } from "@puzzled/rpc/service";
import { toConnectError } from "./errors.js";
import type { Exchange } from "./exchange.js";
import { envelopedBody, fromJson, wholeBody } from "./requests.js";

const EXCHANGE = createContextKey<Exchange | undefined>(undefined);

function formatOf({ request }: Exchange): { isEnveloped: boolean; isJson: boolean } {
  const type = request.headers["content-type"] ?? "";
  return { isEnveloped: /^application\/(connect\+|grpc)/i.test(type), isJson: /\+json/i.test(type) };
}

async function* relay(router: Router, context: HandlerContext): AsyncGenerator<Message> {
  const exchange = context.values.get(EXCHANGE) as Exchange;
  const { isEnveloped, isJson } = formatOf(exchange);
  const messages = isEnveloped ? envelopedBody(exchange) : wholeBody(exchange);
  const call = exchange.call(
    isJson ? fromJson(messages, exchange) : messages,
    context.timeoutMs() ?? Number.POSITIVE_INFINITY,
  );
  const responses = router.invoke(call);
  // When a client leaves while a write waits, Connect never comes back to close this generator.
  const stopListening = onAbort(call.signal, () => responses.return(undefined).catch(() => {}));
  const passHeaders = (): void => {
    for (const [name, value] of call.responseHeaders.splice(0)) context.responseHeader.append(name, value);
  };
  try {
    for await (const response of responses) {
      passHeaders();
      yield fromBinary(call.method.output, response);
    }
    call.signal.throwIfAborted();
  } catch (error) {
    throw toConnectError(error);
  } finally {
    stopListening();
    passHeaders();
    for (const [name, value] of call.responseTrailers) context.responseTrailer.append(name, value);
  }
}

/** Serves the router's methods over the Connect and gRPC-Web protocols. */
export function connectHandler(router: Router): (exchange: Exchange) => Promise<void> {
  // Requests may be gzipped. Compressing a stream of placements would cost more than it saves.
  const connect = createConnectRouter({
    grpc: false,
    acceptCompression: [compressionGzip],
    compressMinBytes: Number.POSITIVE_INFINITY,
  });
  for (const method of router.methods) {
    const implementation = (_: unknown, context: HandlerContext): unknown =>
      streamsOut(method) ? relay(router, context) : single(relay(router, context));
    connect.rpc(method as never, implementation as never);
  }
  const handlers = new Map(connect.handlers.map((handler) => [handler.method, handler]));

  return async (exchange) => {
    // Connect would read and decode the whole body on this thread, before any token or limit is checked.
    // So it is given an empty message, and `relay` reads the real ones.
    const { isEnveloped, isJson } = formatOf(exchange);
    const body = mapStream([Buffer.from(isJson ? "{}" : "")], (empty) =>
      isEnveloped ? encodeEnvelope(0, empty) : empty,
    );
    const values = createContextValues().set(EXCHANGE, exchange);
    const request = {
      ...universalRequestFromNodeRequest(exchange.request, exchange.response, undefined, values),
      body,
    };
    request.header.delete("content-length");
    if (request.header.get("content-encoding") === "gzip") request.header.delete("content-encoding");
    const response = await handlers.get(exchange.method)?.(request);
    if (response) await universalResponseToNodeResponse(response, exchange.response);
  };
}
