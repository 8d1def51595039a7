import { type DescField, type DescMessage, ScalarType } from "@bufbuild/protobuf";
import { BinaryReader, WireType } from "@bufbuild/protobuf/wire";
import { InputError } from "@puzzled/runtime";

// Roughly what V8 takes for each thing that decoding makes, with the slack of arrays that grow.
const NUMBER_BYTES = 20;
const BIGINT_BYTES = 48;
const STRING_BYTES = 48;
/** A view of bytes, an entry of a map, or an unknown field. */
const VIEW_BYTES = 160;
const MESSAGE_BYTES = 80;
const FIELD_BYTES = 24;

/** V8 aborts the whole process, and not only the thread, when an array grows much longer than this. */
const MAX_LIST_LENGTH = 2 ** 26;
/** Decoding refuses a message that nests this deep. */
const MAX_DEPTH = 200;

const WIDE = [ScalarType.INT64, ScalarType.UINT64, ScalarType.SINT64, ScalarType.FIXED64, ScalarType.SFIXED64];

/** The numbers in a packed field. It is exact for varints, and high for types of a fixed width. */
function packedLength(content: Uint8Array): number {
  let count = 0;
  for (let index = 0; index < content.length; index++) count += 1 - (content[index] >> 7);
  return count;
}

/**
 * About how much heap a message takes once decoded, which can be a hundred times its encoding.
 * Nothing is allocated to find out. A malformed message is measured up to its fault.
 */
export function decodedBytes(schema: DescMessage, encoded: Uint8Array): number {
  let total = 0;
  let entries = 0;

  function addField(field: DescField | undefined, content: Uint8Array | undefined, depth: number): void {
    entries++;
    if (!field || field.fieldKind === "map" || field.scalar === ScalarType.BYTES) total += VIEW_BYTES;
    else if (field.message) addMessage(field.message, content, depth + 1);
    else if (field.scalar === ScalarType.STRING) total += STRING_BYTES + (content?.length ?? 0);
    else {
      const count = content ? packedLength(content) : 1;
      entries += count;
      total += count * (WIDE.includes(field.scalar as ScalarType) ? BIGINT_BYTES : NUMBER_BYTES);
    }
  }

  function addMessage({ fields }: DescMessage, bytes: Uint8Array | undefined, depth: number): void {
    total += MESSAGE_BYTES + FIELD_BYTES * fields.length;
    if (!bytes?.length || depth > MAX_DEPTH) return;
    for (const reader = new BinaryReader(bytes); reader.pos < reader.len; ) {
      const [number, wireType] = reader.tag();
      const content = wireType === WireType.LengthDelimited ? reader.bytes() : void reader.skip(wireType, number);
      addField(
        fields.find((field) => field.number === number),
        content,
        depth,
      );
    }
  }

  try {
    addMessage(schema, encoded, 0);
  } catch {
    // Decoding will stop at the same place, and name the fault.
  }
  if (entries <= MAX_LIST_LENGTH) return total;
  const message = `the request holds ${entries} values, and one message may hold ${MAX_LIST_LENGTH}`;
  throw new InputError("LIMIT_EXCEEDED", message, { value: entries, expected: `at most ${MAX_LIST_LENGTH}` });
}
