import { crc32 } from "node:zlib";
import { type DescMessage, ScalarType } from "@bufbuild/protobuf";
import { fieldsOf } from "@puzzled/rpc/server";
import { digest } from "../store/record.js";

/** Past these, nested messages are summed as plain bytes, which bounds the time that a request can take. */
const MAX_DEPTH = 8;
const MAX_FIELDS = 2 ** 16;

/**
 * Sums up a task, to catch an idempotency key that is used again by mistake. Each field has a
 * checksum of its own, so the sum does not depend on where an upload was cut into chunks, nor on
 * the order of a map's entries, which differs from one encoding to the next in Go. Stored records
 * hold these sums, so a given task's must never change.
 */
export class Fingerprint {
  private readonly sums = new Map<string, number>();

  constructor(private readonly budget = { fields: MAX_FIELDS }) {}

  /** `path` is the field numbers that lead to `message`. */
  add(schema: DescMessage, message: Uint8Array, path: number[] = []): void {
    for (const { number, content, encoded } of fieldsOf(message)) {
      const field = schema.fields.find((each) => each.number === number);
      const key = [...path, number].join(".");
      const sum = this.sums.get(key) ?? 0;
      if (--this.budget.fields < 0) {
        this.sums.set(key, crc32(message.subarray(encoded.byteOffset - message.byteOffset), sum));
        return;
      }
      if (field?.fieldKind === "map") {
        this.sums.set(key, (sum + Number.parseInt(digest(crc32(content)).slice(0, 8), 16)) >>> 0);
      } else if (!field?.message || path.length === MAX_DEPTH) {
        this.sums.set(key, crc32(field?.scalar === ScalarType.BYTES ? content : encoded, sum));
      } else if (field.fieldKind === "list") {
        const element = new Fingerprint(this.budget);
        element.add(field.message, content, [...path, number]);
        this.sums.set(key, crc32(element.text, sum));
      } else {
        this.sums.set(key, sum); // Even an empty message may choose a case of a oneof.
        this.add(field.message, content, [...path, number]);
      }
    }
  }

  private get text(): string {
    return JSON.stringify([...this.sums].sort());
  }

  toString(): string {
    return digest(this.text);
  }
}
