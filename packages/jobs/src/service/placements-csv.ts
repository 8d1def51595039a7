// A job's placements, in the files that the jigsaw commands write.
import { fromBinary } from "@bufbuild/protobuf";
import { RebuildTilesResponseSchema, ReconstructResponseSchema } from "@puzzled/api/jigsaw";
import { yieldToEventLoop } from "@puzzled/runtime";
import { csvField } from "@puzzled/text";

export async function* jigsawCsv(responses: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  for await (const response of responses) {
    const { event } = fromBinary(ReconstructResponseSchema, response);
    if (event.case === "header") yield "piece,x,y,turns,grey\n";
    if (event.case !== "batch") continue;
    const { piece, x, y, turns, grey } = event.value;
    yield piece.map((number, at) => `${number},${x[at]},${y[at]},${turns[at]},${grey[at]}\n`).join("");
    await yieldToEventLoop();
  }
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
