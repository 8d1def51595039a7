import { crc32 } from "node:zlib";
import { type DescMessage, ScalarType } from "@bufbuild/protobuf";
import { fieldsOf } from "@puzzled/rpc/server";
import { digest } from "../store/record.js";

/** Past these, nested messages are summed as plain bytes, which bounds the time that a request can take. */
const MAX_DEPTH = 8;
const MAX_FIELDS = 2 ** 18;

/**
 * Sums up a task, to catch an idempotency key that is used again by mistake. Each field has a
 * checksum of its own, so the sum does not depend on where an upload was cut into chunks, nor on
 * the order of a map's entries, which differs from one encoding to the next in Go.
 */
export class Fingerprint {
  private readonly sums = new Map<string, number>();
  private fieldsSeen = 0;

  add(schema: DescMessage, message: Uint8Array, path: number[] = []): void {
    for (const { number, content, encoded } of fieldsOf(message)) {
      const field = schema.fields.find((each) => each.number === number);
      const key = [...path, number].join(".");
      const sum = this.sums.get(key) ?? 0;
      if (++this.fieldsSeen > MAX_FIELDS) {
        this.sums.set(key, crc32(message.subarray(encoded.byteOffset - message.byteOffset), sum));
        return;
      }
      const isOpened = field?.fieldKind === "message" || (field?.fieldKind === "list" && holdsMap(field.message));
      if (field?.fieldKind === "map") this.sums.set(key, (sum + crc32(content)) >>> 0);
      else if (isOpened && field.message && path.length < MAX_DEPTH)
        this.add(field.message, content, [...path, number]);
      else if (field?.scalar !== ScalarType.BYTES) this.sums.set(key, crc32(encoded, sum));
      else if (content.length > 0) this.sums.set(key, crc32(content, sum));
    }
  }

  toString(): string {
    return digest(...[...this.sums].sort().flat());
  }
}

const mapHolders = new Map<DescMessage, boolean>();

function holdsMap(schema: DescMessage | undefined): boolean {
  if (!schema) return false;
  if (!mapHolders.has(schema)) {
    mapHolders.set(schema, false); // A message may hold itself.
    mapHolders.set(
      schema,
      schema.fields.some((field) => field.fieldKind === "map" || holdsMap(field.message)),
    );
  }
  return mapHolders.get(schema) === true;
}
