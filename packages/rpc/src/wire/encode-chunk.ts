import {
  clearField,
  create,
  type DescField,
  type DescMessage,
  isFieldSet,
  isMessage,
  type Message,
  type MessageInitShape,
  ScalarType,
  toBinary,
} from "@bufbuild/protobuf";
import { BinaryWriter, WireType } from "@bufbuild/protobuf/wire";

const LARGE_BYTES = 64 * 2 ** 10;
const LONG_COLUMN = 1024;

/** A packed repeated field's content. */
function packVarints(values: Uint32Array | Uint8Array): Uint8Array {
  // As a varint, a number of up to 32 bits takes at most one byte more.
  const bytes = Buffer.allocUnsafe((values.BYTES_PER_ELEMENT + 1) * values.length);
  let end = 0;
  for (let at = 0; at < values.length; at++) {
    let value = values[at];
    for (; value > 0x7f; value >>>= 7) bytes[end++] = value | 0x80;
    bytes[end++] = value;
  }
  return bytes.subarray(0, end);
}

/** The content of a field that is, or holds, large `bytes` or a long `repeated uint32` in a typed array. */
function bulkOf(message: Message, field: DescField): Uint8Array[] | undefined {
  if (!isFieldSet(message, field)) return undefined;
  const held = Reflect.get(message, (field.oneof ?? field).localName);
  const value: unknown = field.oneof ? held.value : held;
  if (field.fieldKind === "message") return isMessage(value) ? partsOf(field.message, value) : undefined;
  if (field.fieldKind === "scalar")
    return value instanceof Uint8Array && value.length >= LARGE_BYTES ? [value] : undefined;
  if (field.fieldKind !== "list" || field.scalar !== ScalarType.UINT32 || !field.packed) return undefined;
  const isColumn = value instanceof Uint32Array || value instanceof Uint8Array;
  return isColumn && value.length >= LONG_COLUMN ? [packVarints(value)] : undefined;
}

/** The encoding in parts, with the bulky fields last. Undefined if the message has none. */
function partsOf(schema: DescMessage, message: Message): Uint8Array[] | undefined {
  const bulk: Uint8Array[] = [];
  let rest: Message | undefined;
  for (const field of schema.fields) {
    const parts = bulkOf(message, field);
    if (!parts) continue;
    rest ??= { ...message };
    clearField(rest, field);
    const length = parts.reduce((sum, part) => sum + part.length, 0);
    bulk.push(new BinaryWriter().tag(field.number, WireType.LengthDelimited).uint32(length).finish(), ...parts);
  }
  return rest && [toBinary(schema, rest), ...bulk];
}

/**
 * Encodes a message of a stream. Its data is copied once, where protobuf-es moves it again for each level of nesting,
 * and checks each number of a column by itself.
 */
export function encodeChunk<D extends DescMessage>(schema: D, init: MessageInitShape<D>): Uint8Array {
  const message = create(schema, init);
  const parts = partsOf(schema, message);
  return parts ? Buffer.concat(parts) : toBinary(schema, message);
}
