// The gateway looks into messages without decoding them, so that a large one costs it almost nothing.
import type { DescField } from "@bufbuild/protobuf";
import { BinaryReader, BinaryWriter, WireType } from "@bufbuild/protobuf/wire";
import { InputError, messageOf } from "@puzzled/rpc/core";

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

/** The contents of each occurrence of `fields`, and the message without them. */
export function splitOff(message: Uint8Array, ...fields: DescField[]): { taken: Uint8Array[]; rest: Uint8Array } {
  const taken: Uint8Array[] = [];
  const kept: Uint8Array[] = [];
  for (const { number, content, encoded } of fieldsOf(message)) {
    if (fields.some((field) => field.number === number)) taken.push(content);
    else kept.push(encoded);
  }
  return { taken, rest: Buffer.concat(kept) };
}

/** Sets a message field of `message`. Protobuf merges it into any earlier value of that field. */
export function withField(message: Uint8Array, field: DescField, content: Uint8Array): Uint8Array {
  const prefix = new BinaryWriter().tag(field.number, WireType.LengthDelimited).uint32(content.length).finish();
  return Buffer.concat([message, prefix, content]);
}
