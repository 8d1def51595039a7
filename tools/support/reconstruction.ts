import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { type JigsawService, Outcome } from "@puzzled/api/jigsaw";
import type { Client } from "@puzzled/rpc/client";

export interface Received {
  /** Pieces that arrived exactly once. */
  once: number;
  /** Placements that arrived in all. */
  placements: number;
  isComplete: boolean;
  /** Covers the placements and their order, however they were batched. */
  digest: string;
}

/** Uploads a puzzle file and takes its stream. `afterFirstBatch` holds the reader up while it runs. */
export async function receive(
  jigsaw: Client<typeof JigsawService>,
  path: string,
  afterFirstBatch?: () => Promise<unknown>,
): Promise<Received> {
  async function* upload(): AsyncGenerator<object> {
    for await (const value of createReadStream(path, { highWaterMark: 2 ** 20 }))
      yield { chunk: { content: { case: "data", value } } };
    yield { last: true };
  }
  const hash = createHash("md5");
  let arrivals = new Uint8Array(0);
  let placements = 0;
  let isComplete = false;
  for await (const { event } of jigsaw.reconstructUpload(upload())) {
    if (event.case === "header") arrivals = new Uint8Array(event.value.width * event.value.height);
    if (event.case === "summary") isComplete = event.value.outcome === Outcome.COMPLETE;
    if (event.case !== "batch") continue;
    const { piece, x, y, turns, count } = event.value;
    const rows = new Uint32Array(4 * count);
    for (let row = 0; row < count; row++) {
      arrivals[piece[row]]++;
      rows.set([piece[row], x[row], y[row], turns[row]], 4 * row);
    }
    hash.update(rows);
    if (placements === 0) await afterFirstBatch?.();
    placements += count;
  }
  return { once: arrivals.filter((times) => times === 1).length, placements, isComplete, digest: hash.digest("hex") };
}
