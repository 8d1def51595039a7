import { create, type DescMessage, type MessageInitShape, ScalarType, toBinary } from "@bufbuild/protobuf";
import { type ReflectMessage, reflect } from "@bufbuild/protobuf/reflect";
import { BinaryWriter, WireType } from "@bufbuild/protobuf/wire";

const LARGE_BYTES = 64 * 2 ** 10;

/** The encoding in parts, of which the last is a large `bytes` field itself. Undefined if the message has none. */
function partsOf(message: ReflectMessage): Uint8Array[] | undefined {
  for (const field of message.fields) {
    if (!message.isSet(field)) continue;
    let parts: Uint8Array[] | undefined;
    if (field.fieldKind === "message") parts = partsOf(message.get(field));
    else if (field.fieldKind === "scalar" && field.scalar === ScalarType.BYTES) {
      const bytes = message.get(field) as Uint8Array;
      if (bytes.length >= LARGE_BYTES) parts = [bytes];
    }
    if (!parts) continue;
    const rest = reflect(message.desc, { ...message.message });
    rest.clear(field);
    const length = parts.reduce((sum, part) => sum + part.length, 0);
    const prefix = new BinaryWriter().tag(field.number, WireType.LengthDelimited).uint32(length).finish();
    return [toBinary(rest.desc, rest.message), prefix, ...parts];
  }
  return undefined;
}

/** Encodes a message of an upload. Its data is copied once, where protobuf-es moves it again for each level of nesting. */
export function encodeChunk<D extends DescMessage>(schema: D, init: MessageInitShape<D>): Uint8Array {
  const message = create(schema, init);
  const parts = partsOf(reflect(schema, message));
  return parts ? Buffer.concat(parts) : toBinary(schema, message);
}
