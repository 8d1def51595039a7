// The gateway looks into messages without decoding them, so that a large one costs it almost nothing.
import type { DescField } from "@bufbuild/protobuf";
import { BinaryReader, BinaryWriter, WireType } from "@bufbuild/protobuf/wire";
import { InputError, messageOf } from "@puzzled/runtime";

export interface RawField {
  number: number;
  /** A nested message, a string or a packed column, without its length. */
  content: Uint8Array;
  /** The field as it is on the wire, tag and all. */
  encoded: Uint8Array;
}

/** A message's top-level fields, as views of its bytes. */
export function* fieldsOf(message: Uint8Array): Generator<RawField> {
  const reader = new BinaryReader(message);
  try {
    while (reader.pos < reader.len) {
      const start = reader.pos;
      const [number, wireType] = reader.tag();
      const content = wireType === WireType.LengthDelimited ? reader.bytes() : reader.skip(wireType, number);
      yield { number, content, encoded: message.subarray(start, reader.pos) };
    }
  } catch (error) {
    throw new InputError("MALFORMED_MESSAGE", `the message is not valid protobuf: ${messageOf(error)}`);
  }
}

/** No valid request has this many fields outside its lists. Without a bound, millions of tiny fields would hold up the event loop. */
const MAX_OTHER_FIELDS = 256;
const MAX_OTHER_BYTES = 64 * 2 ** 10;

/**
 * The contents of each occurrence of `fields`, and the small message that is left without them.
 * `onTake` is told how many have been taken, and may throw.
 */
export function splitOff(
  message: Uint8Array,
  fields: DescField[],
  onTake: (count: number) => void = checkFew,
): { taken: Uint8Array[]; rest: Uint8Array } {
  const taken: Uint8Array[] = [];
  const kept: Uint8Array[] = [];
  let keptBytes = 0;
  for (const { number, content, encoded } of fieldsOf(message)) {
    if (fields.some((field) => field.number === number)) {
      onTake(taken.push(content));
      continue;
    }
    keptBytes += encoded.length;
    checkFew(kept.push(encoded));
    if (keptBytes > MAX_OTHER_BYTES)
      throw new InputError("LIMIT_EXCEEDED", `the request's settings pass ${MAX_OTHER_BYTES} bytes`);
  }
  return { taken, rest: Buffer.concat(kept) };
}

export function checkFew(fields: number, max: number = MAX_OTHER_FIELDS): void {
  if (fields > max)
    throw new InputError("LIMIT_EXCEEDED", `the message has more than ${max} fields where a few are expected`);
}

/** Sets a message field of `message`. Protobuf merges it into any earlier value of that field. */
export function withField(message: Uint8Array, field: DescField, content: Uint8Array): Uint8Array {
  const prefix = new BinaryWriter().tag(field.number, WireType.LengthDelimited).uint32(content.length).finish();
  return Buffer.concat([message, prefix, content]);
}

/** The fields of a message that is expected to have few. */
export function fewFieldsOf(message: Uint8Array): RawField[] {
  const fields: RawField[] = [];
  for (const field of fieldsOf(message)) checkFew(fields.push(field));
  return fields;
}

/** The occurrences of a message field or a packed column, joined as protobuf joins them. */
export function contentOf(message: Uint8Array, field: DescField): Uint8Array {
  const parts = fewFieldsOf(message).flatMap(({ number, content }) => (number === field.number ? [content] : []));
  return parts.length === 1 ? parts[0] : Buffer.concat(parts);
}
