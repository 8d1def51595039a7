// Jobs pass solvers' messages on as bytes. These look at the few fields that they need.
import { type DescField, type DescMessage, fromBinary, type MessageShape } from "@bufbuild/protobuf";
import { type Kind, SubmitRequestSchema, SubmitUploadRequestSchema } from "@puzzled/api/jobs";
import { checkFew, fieldsOf } from "@puzzled/rpc/server";
import { fieldFor, KINDS } from "./kinds.js";

/** More than any real message has at its top level. Millions of tiny fields would hold up the event loop. */
export const MAX_FIELDS = 2 ** 21;

/** Joins parts, and copies nothing when there is only one. */
export function joined(parts: Uint8Array[]): Uint8Array {
  return parts.length === 1 ? parts[0] : Buffer.concat(parts);
}

/** The content of a nested message, or of a packed list. It is empty if the field is absent. */
export function contentOf(message: Uint8Array, field: DescField): Uint8Array {
  const parts: Uint8Array[] = [];
  let seen = 0;
  for (const { number, content } of fieldsOf(message)) {
    checkFew(++seen, MAX_FIELDS);
    if (number === field.number) parts.push(content);
  }
  return joined(parts);
}

/** `message` with some fields left out. */
export function without(message: Uint8Array, ...fields: DescField[]): Uint8Array {
  const kept: Uint8Array[] = [];
  let seen = 0;
  for (const { number, encoded } of fieldsOf(message)) {
    checkFew(++seen, MAX_FIELDS);
    if (!fields.some((field) => field.number === number)) kept.push(encoded);
  }
  return joined(kept);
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
  let kind: Kind | undefined;
  let seen = 0;
  for (const { number } of fieldsOf(message)) {
    checkFew(++seen);
    kind = [...KINDS.keys()].find((each) => fieldFor(schema, each)?.number === number) ?? kind;
  }
  return kind && { kind, request: contentOf(message, fieldFor(schema, kind)) };
}
