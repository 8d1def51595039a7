import type { DescMethod } from "@bufbuild/protobuf";
import { InputError } from "@puzzled/runtime";
import type { CallContext, Stream } from "./definition.js";

/** The largest message that a gRPC client takes unless told otherwise. */
export const MAX_REPLY_BYTES = 4 * 2 ** 20;

/** The fields of a message whose type is known only at run time. */
export type Init = Record<string, unknown>;

export function streamsIn(method: DescMethod): boolean {
  return method.methodKind === "client_streaming" || method.methodKind === "bidi_streaming";
}

export function streamsOut(method: DescMethod): boolean {
  return method.methodKind === "server_streaming" || method.methodKind === "bidi_streaming";
}

/** A method's HTTP path, such as `/puzzled.knight.v1.KnightService/GetDistance`. */
export function pathOf(method: DescMethod): string {
  return `/${method.parent.typeName}/${method.name}`;
}

export async function* mapStream<A, B>(source: Stream<A>, convert: (item: A) => B): AsyncGenerator<B> {
  for await (const item of source) yield convert(item);
}

/** The only message of a unary request or response. It reads the stream to its end, since an error may follow the message. */
export async function single<T>(source: Stream<T>): Promise<T> {
  if (Array.isArray(source) && source.length === 1) return source[0];
  const items: T[] = [];
  for await (const item of source) if (items.push(item) > 1) break;
  if (items.length === 1) return items[0];
  throw new InputError("MALFORMED_MESSAGE", `expected one message, found ${items.length ? "several" : "none"}`);
}

/** Calls the handler of `method`, whatever its kind, as a stream to a stream. */
export async function* callHandler<C = CallContext<unknown>>(
  handlers: object,
  method: DescMethod,
  requests: AsyncIterable<unknown>,
  context: C,
): AsyncGenerator<object> {
  const handler = (handlers as Record<string, (request: unknown, context: C) => unknown>)[method.localName];
  const result = handler.call(handlers, streamsIn(method) ? requests : await single(requests), context);
  if (streamsOut(method)) yield* result as Stream<object>;
  else yield (await result) as object;
}

/** The error for a reply past {@link MAX_REPLY_BYTES}. `streamingForm` is the RPC to call in its place, if there is one. */
export function replyTooLarge(bytes: number, streamingForm: string | undefined): InputError {
  const advice = streamingForm ? `call ${streamingForm}, which streams it` : "ask for less at a time";
  const message = `the reply would be ${bytes} bytes, and clients accept ${MAX_REPLY_BYTES}; ${advice}`;
  return new InputError("LIMIT_EXCEEDED", message, { value: bytes, expected: `at most ${MAX_REPLY_BYTES}` });
}
