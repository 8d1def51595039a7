// Jobs pass solvers' messages on as bytes. These look at the few fields that they need.
import { type DescField, type DescMessage, fromBinary, type MessageShape } from "@bufbuild/protobuf";
import { type Kind, SubmitRequestSchema, SubmitUploadRequestSchema } from "@puzzled/api/jobs";
import { contentOf, fewFieldsOf, fieldsOf } from "@puzzled/rpc/server";
import { fieldFor, KINDS } from "./kinds.js";

/** Joins parts, and copies nothing when there is only one. */
function joined(parts: Uint8Array[]): Uint8Array {
  return parts.length === 1 ? parts[0] : Buffer.concat(parts);
}

/** `message` with some fields left out. */
export function without(message: Uint8Array, ...fields: DescField[]): Uint8Array {
  const kept = fewFieldsOf(message).filter(({ number }) => !fields.some((field) => field.number === number));
  return joined(kept.map(({ encoded }) => encoded));
}

/** Decodes all of a message but its lists, which are what make one large. */
export function decodeWithoutLists<D extends DescMessage>(schema: D, message: Uint8Array): MessageShape<D> {
  const fields = [...fieldsOf(message)].filter(
    ({ number }) => schema.fields.find((field) => field.number === number)?.fieldKind !== "list",
  );
  return fromBinary(schema, joined(fields.map(({ encoded }) => encoded)));
}

/** The case and the content of a response that is a single oneof. `name` is undefined for a case that is unknown. */
export function eventOf(schema: DescMessage, response: Uint8Array): { name?: string; content: Uint8Array } {
  const [event] = fieldsOf(response);
  const name = schema.fields.find(({ number }) => number === event?.number)?.localName;
  return { name, content: event?.content ?? response };
}

/** The task in a SubmitRequest, or in one message of an upload, if it has one. */
export function taskOf(message: Uint8Array, isUpload: boolean): { kind: Kind; request: Uint8Array } | undefined {
  const schema = isUpload ? SubmitUploadRequestSchema : SubmitRequestSchema;
  const kindOf = (number: number): Kind[] =>
    [...KINDS.keys()].filter((kind) => fieldFor(schema, kind)?.number === number);
  const kind = fewFieldsOf(message)
    .flatMap(({ number }) => kindOf(number))
    .at(-1);
  return kind ? { kind, request: contentOf(message, fieldFor(schema, kind)) } : undefined;
}
