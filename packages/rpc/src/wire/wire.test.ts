import { equals, fromBinary } from "@bufbuild/protobuf";
import { OrderSchema } from "@puzzled/api/gen/testing/probe";
import { ReconstructResponseSchema, ReconstructUploadRequestSchema } from "@puzzled/api/jigsaw";
import fc from "fast-check";
import { expect, test } from "vitest";
import { encode } from "./codec.js";
import { decodedBytes } from "./decoded-size.js";
import { encodeChunk } from "./encode-chunk.js";
import { EnvelopeDecoder } from "./envelopes.js";

test("envelopes are found wherever the stream is cut", () => {
  const property = fc.property(
    fc.array(fc.uint8Array({ maxLength: 12 })),
    fc.integer({ min: 1, max: 20 }),
    (messages, size) => {
      const stream = Buffer.concat(messages.flatMap((message) => [Uint8Array.of(0, 0, 0, 0, message.length), message]));
      const announced = [];
      const decoder = new EnvelopeDecoder((length) => announced.push(length));
      const found = [];
      for (let at = 0; at < stream.length; at += size) found.push(...decoder.write(stream.subarray(at, at + size)));
      decoder.end();
      expect(found.map(({ message }) => [...message])).toEqual(messages.map((message) => [...message]));
      expect(announced).toEqual(messages.map(({ length }) => length));
    },
  );
  fc.assert(property, { seed: 1 });
});

test("a list longer than V8 can hold is refused before it is made", () => {
  const request = new Uint8Array(5 + 2 ** 26);
  request.set([0x2a, 0x80, 0x80, 0x80, 0x20]); // The field `numbers`, of 2^26 zeros.
  expect(() => decodedBytes(OrderSchema, request)).toThrow(expect.objectContaining({ reason: "LIMIT_EXCEEDED" }));
});

test("a chunk that is encoded in parts decodes as the plain encoding does", () => {
  const data = fc.constantFrom(0, 5, 2 ** 16, 2 ** 17 + 1).map((length) => new Uint8Array(length).fill(length % 251));
  const chunk = fc.record(
    { content: data.map((value) => ({ case: "data", value })), readOptions: fc.record({ width: fc.nat(9) }) },
    { requiredKeys: [] },
  );
  const request = fc.record(
    { chunk, last: fc.boolean(), options: fc.record({ seed: fc.nat(9) }) },
    { requiredKeys: [] },
  );
  const schema = ReconstructUploadRequestSchema;
  const property = fc.property(request, (init) => {
    const expected = encode(schema, init);
    return (
      equals(schema, fromBinary(schema, encodeChunk(schema, init)), fromBinary(schema, expected)) &&
      Buffer.from(encode(schema, init)).equals(expected)
    );
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});

test("columns in typed arrays are encoded as protobuf-es encodes them", () => {
  const schema = ReconstructResponseSchema;
  const property = fc.property(fc.nat(3000), fc.nat(), fc.boolean(), (count, seed, hasIds) => {
    const numbers = (salt) => Array.from({ length: count }, (_, at) => Math.imul(at + salt, seed | 1) >>> (at % 32));
    const [piece, x, grey] = [Uint32Array.from(numbers(1)), numbers(2), Uint8Array.from(numbers(3))];
    const value = { count, token: "t", piece, x, grey, id: hasIds ? x.map(String) : [] };
    const init = { event: { case: "batch", value } };
    expect(fromBinary(schema, encodeChunk(schema, init))).toEqual(fromBinary(schema, encode(schema, init)));
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});
