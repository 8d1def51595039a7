// A job's placements, in the files that the jigsaw commands write.
import { fromBinary } from "@bufbuild/protobuf";
import { RebuildTilesResponseSchema, ReconstructResponseSchema } from "@puzzled/api/jigsaw";
import { yieldToEventLoop } from "@puzzled/runtime";
import { csvField } from "@puzzled/text";

export async function* jigsawCsv(responses: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  /** Waits for the first batch, which shows whether the pieces have ids. */
  let heading = "";
  for await (const response of responses) {
    const { event } = fromBinary(ReconstructResponseSchema, response);
    if (event.case === "header") heading = "piece,x,y,turns,grey";
    if (event.case !== "batch") continue;
    const { piece, x, y, turns, grey, id } = event.value;
    if (heading) yield `${heading}${id.length > 0 ? ",id" : ""}\n`;
    heading = "";
    const idAt = (at: number): string => (id.length > 0 ? `,${csvField(id[at])}` : "");
    yield piece.map((number, at) => `${number},${x[at]},${y[at]},${turns[at]},${grey[at]}${idAt(at)}\n`).join("");
    await yieldToEventLoop();
  }
  if (heading) yield `${heading}\n`;
}

export async function* tilesCsv(responses: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  let heading = "piece,x,y,turns,confidence,picture,group";
  for await (const response of responses) {
    const { event } = fromBinary(RebuildTilesResponseSchema, response);
    if (event.case !== "placements") continue;
    const { piece, x, y, turns, confidence, picture, group, id } = event.value;
    if (heading) yield `${heading}${id.length > 0 ? ",id" : ""}\n`;
    heading = "";
    const rows = piece.map((tile, at) => {
      const chance = Math.floor(1e4 * confidence[at]) / 1e4;
      return [tile, x[at], y[at], turns[at], chance, picture[at], group[at], ...id.slice(at, at + 1).map(csvField)];
    });
    yield rows.map((cells) => `${cells.join(",")}\n`).join("");
  }
}
