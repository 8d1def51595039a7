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
  for await (const response of responses) {
    const { event } = fromBinary(RebuildTilesResponseSchema, response);
    if (event.case === "header") yield "piece,x,y,turns,confidence,id\n";
    if (event.case !== "placements") continue;
    const { piece, x, y, turns, confidence, id } = event.value;
    yield piece
      .map((number, at) => `${number},${x[at]},${y[at]},${turns[at]},${confidence[at]},${csvField(id[at] ?? "")}\n`)
      .join("");
  }
}
