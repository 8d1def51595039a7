import { createHash } from "node:crypto";
import { JigsawService } from "@puzzled/api/jigsaw";
import { collect, readMetric } from "@puzzled/rpc/testing";
import { PuzzledError } from "@puzzled/runtime";
import { expect, test } from "vitest";
import { startGateway, startReplica, untilCancelled } from "../test-support/cluster.js";

const PIECES = 50;
const BATCH = 5;
const CHUNKS = Array.from({ length: 12 }, (_, index) => new Uint8Array(100_000 + index).fill(index));

/**
 * Streams pieces 0 to 49, under a token that covers every uploaded byte. It dies after `diesAt.chunks`
 * chunks, or holds its stream at the offset `diesAt.offset` until the test closes it.
 */
async function fakeJigsaw(load, diesAt = {}, version = "1") {
  async function* events(hash, resume, call) {
    const token = hash.update(version).digest("hex");
    if (resume && resume.token !== token)
      throw new PuzzledError("FAILED_PRECONDITION", "TOKEN_MISMATCH", "another puzzle");
    yield { event: { case: "header", value: { token } } };
    for (let offset = resume?.offset ?? 0; offset < PIECES; offset += BATCH) {
      if (offset === diesAt.offset) await untilCancelled(call);
      yield {
        event: {
          case: "batch",
          value: { offset, count: BATCH, token, piece: [0, 1, 2, 3, 4].map((index) => offset + index) },
        },
      };
    }
    yield { event: { case: "summary", value: { placed: PIECES } } };
  }
  const handlers = {
    reconstruct: ({ puzzle, resume }, call) => events(createHash("md5").update(puzzle.source.value), resume, call),
    async *reconstructUpload(requests, call) {
      const hash = createHash("md5");
      const all = [];
      for await (const request of requests) {
        if (all.push(request) === diesAt.chunks) await replica.close();
        hash.update(request.chunk.content.value);
      }
      yield* events(hash, all[0].resume, call);
    },
  };
  const replica = await startReplica(JigsawService, handlers, { load: () => load });
  return Object.assign(replica, { diesAt });
}

const TOKEN = createHash("md5").update(Buffer.concat(CHUNKS)).update("1").digest("hex");

const FORMS = {
  "one request": (jigsaw, resume) =>
    jigsaw.reconstruct({ puzzle: { source: { case: "file", value: Buffer.concat(CHUNKS) } }, resume }),
  "an upload": (jigsaw, resume) =>
    jigsaw.reconstructUpload(
      CHUNKS.map((value, index) => ({
        chunk: { content: { case: "data", value } },
        resume: index === 0 ? resume : undefined,
      })),
    ),
};

/** Reads the stream, and kills each replica as the stream reaches the offset at which it holds. */
async function readKilling(stream, replicas, from = 0) {
  const seen = [];
  for await (const { event } of stream) {
    seen.push(...(event.case === "batch" ? event.value.piece : [event.value.token ?? event.case]));
    const offset = event.case === "batch" ? event.value.offset + event.value.count : from;
    await replicas.find(({ diesAt }) => diesAt.offset === offset)?.close();
  }
  return seen;
}

const wholeStream = (from = 0) => [TOKEN, ...[...Array(PIECES).keys()].slice(from), "summary"];

test.each(Object.entries(FORMS))("%s survives four lost replicas, with every piece once", async (_, start) => {
  const replicas = await Promise.all([0, 10, 15, 45, undefined].map((offset, load) => fakeJigsaw(load, { offset })));
  const { jigsaw, telemetry } = await startGateway({ jigsaw: replicas });
  expect(await readKilling(start(jigsaw), replicas)).toEqual(wholeStream());
  expect(await readMetric(telemetry, "puzzled_retries_total")).toBe(4);
  await expect.poll(() => readMetric(telemetry, "puzzled_spool_bytes")).toBe(0);
});

test.each(Object.entries(FORMS))("%s that the client resumed keeps its offset", async (_, start) => {
  const replicas = await Promise.all([20, 30, undefined].map((offset, load) => fakeJigsaw(load, { offset })));
  const { jigsaw } = await startGateway({ jigsaw: replicas });
  expect(await readKilling(start(jigsaw, { offset: 20, token: TOKEN }), replicas, 20)).toEqual(wholeStream(20));
});

test("replicas lost during the upload cost none of its bytes", async () => {
  const replicas = [await fakeJigsaw(0, { chunks: 3 }), await fakeJigsaw(1, { chunks: 8 }), await fakeJigsaw(2)];
  const { jigsaw } = await startGateway({ jigsaw: replicas });
  expect(await readKilling(FORMS["an upload"](jigsaw), [])).toEqual(wholeStream());
});

test("past the quota an upload still passes, but a loss is UNAVAILABLE and the client resumes", async () => {
  const replicas = [await fakeJigsaw(0, { offset: 10 }), await fakeJigsaw(1)];
  const { jigsaw, telemetry } = await startGateway({ jigsaw: replicas }, { limits: { maxSpoolBytes: 500_000 } });
  const upload = FORMS["an upload"];
  await expect(readKilling(upload(jigsaw), replicas)).rejects.toMatchObject({
    code: "UNAVAILABLE",
    reason: "UPLOAD_NOT_SPOOLED",
  });
  expect(await readKilling(upload(jigsaw, { offset: 10, token: TOKEN }), [])).toEqual(wholeStream(10));
  expect(await readMetric(telemetry, "puzzled_spool_bytes")).toBe(0);
});

test("a replica of another version is passed over, and a client's own wrong token is its error", async () => {
  const replicas = [await fakeJigsaw(0, { offset: 10 }), await fakeJigsaw(1, {}, "2"), await fakeJigsaw(2)];
  const { jigsaw } = await startGateway({ jigsaw: replicas });
  expect(await readKilling(FORMS["an upload"](jigsaw), replicas)).toEqual(wholeStream());
  await expect(collect(FORMS["one request"](jigsaw, { offset: 5, token: "x" }))).rejects.toMatchObject({
    code: "FAILED_PRECONDITION",
  });
});
