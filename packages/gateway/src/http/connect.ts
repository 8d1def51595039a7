import { type DescMethod, fromBinary, type Message, toBinary } from "@bufbuild/protobuf";
import { createConnectRouter, createContextKey, createContextValues, type HandlerContext } from "@connectrpc/connect";
import {
  compressionGzip,
  universalRequestFromNodeRequest,
  universalResponseToNodeResponse,
} from "@connectrpc/connect-node";
import { type Router, requestTooLarge } from "@puzzled/rpc/server";
import { mapStream, single, streamsIn, streamsOut } from "@puzzled/rpc/service";
import { toConnectError } from "./errors.js";
import type { Exchange } from "./exchange.js";

const EXCHANGE = createContextKey<Exchange | undefined>(undefined);

const ENVELOPED = /^application\/(connect\+|grpc)/i;

/** The length in an envelope's prefix, which is a byte of flags and four of length. */
function declaredLength(chunk: Uint8Array): number {
  return chunk.length < 5 ? 0 : new DataView(chunk.buffer, chunk.byteOffset).getUint32(1);
}

/** Serves the router's methods over the Connect and gRPC-Web protocols. */
export function connectHandler(
  router: Router,
  maxRequestBytes: number,
): (method: DescMethod, exchange: Exchange) => Promise<void> {
  async function* relay(
    method: DescMethod,
    input: Message | AsyncIterable<Message>,
    context: HandlerContext,
  ): AsyncGenerator<Message> {
    const messages = streamsIn(method) ? (input as AsyncIterable<Message>) : [input as Message];
    const requests = mapStream(messages, (message) => toBinary(method.input, message));
    const call = (context.values.get(EXCHANGE) as Exchange).call(
      method,
      requests,
      context.timeoutMs() ?? Number.POSITIVE_INFINITY,
    );
    const passHeaders = (): void => {
      for (const [name, value] of call.responseHeaders.splice(0)) context.responseHeader.append(name, value);
    };
    try {
      for await (const response of router.invoke(call)) {
        passHeaders();
        yield fromBinary(method.output, response);
      }
    } catch (error) {
      throw toConnectError(error);
    } finally {
      passHeaders();
      for (const [name, value] of call.responseTrailers) context.responseTrailer.append(name, value);
    }
  }

  const connect = createConnectRouter({
    grpc: false,
    readMaxBytes: Math.min(maxRequestBytes, 2 ** 32 - 1),
    acceptCompression: [compressionGzip],
    // Compressing a stream of placements would cost more than it saves.
    compressMinBytes: Number.POSITIVE_INFINITY,
    jsonOptions: { ignoreUnknownFields: false },
  });
  for (const method of router.services.flatMap((service) => service.methods)) {
    const implementation = (input: Message, context: HandlerContext): unknown => {
      const responses = relay(method, input, context);
      return streamsOut(method) ? responses : single(responses);
    };
    connect.rpc(method as never, implementation as never);
  }
  const handlers = new Map(connect.handlers.map((handler) => [handler.method, handler]));

  return async (method, exchange) => {
    // Connect reads a whole message before it calls us. Our checks come first, as failures of the body.
    async function* checkedBody(): AsyncGenerator<Uint8Array> {
      try {
        router.authenticate(method, exchange.request.headers.authorization);
        let startsEnvelope = ENVELOPED.test(exchange.request.headers["content-type"] ?? "");
        for await (const chunk of exchange.body(!streamsIn(method))) {
          if (startsEnvelope && declaredLength(chunk) > maxRequestBytes) throw requestTooLarge(maxRequestBytes);
          startsEnvelope = false;
          yield chunk;
        }
      } catch (error) {
        throw toConnectError(error);
      }
    }
    const values = createContextValues().set(EXCHANGE, exchange);
    const request = {
      ...universalRequestFromNodeRequest(exchange.request, exchange.response, undefined, values),
      body: checkedBody(),
    };
    request.header.delete("content-length");
    const response = await handlers.get(method)?.(request);
    if (response) await universalResponseToNodeResponse(response, exchange.response);
  };
}
