import { fromBinary } from "@bufbuild/protobuf";
import {
  ImageFormat,
  RebuildTilesRequestSchema,
  RebuildTilesResponseSchema,
  TileHeaderSchema,
  TileOptionsSchema,
  TileSummarySchema,
} from "@puzzled/api/jigsaw";
import { contentOf, decodeRequest, encode, withField } from "@puzzled/rpc/server";
import { eventOf } from "../messages.js";
import { type Attempt, type Entry, endedEarly } from "./task.js";

/** The field has the same number in an upload's first message. */
const OPTIONS = RebuildTilesRequestSchema.field.options;

/** A job always makes its picture, so that it can be downloaded. */
function withPicture(request: Uint8Array): Uint8Array {
  if (decodeRequest(TileOptionsSchema, contentOf(request, OPTIONS)).pictureFormat) return request;
  return withField(request, OPTIONS, encode(TileOptionsSchema, { pictureFormat: ImageFormat.PNG }));
}

/** Tiles cannot be resumed. Each attempt starts over, and its header voids the events before it. */
export async function* tilesTask(attempt: Attempt): AsyncGenerator<Entry> {
  for await (const response of attempt.call(withPicture)) {
    const { name, content } = eventOf(RebuildTilesResponseSchema, response);
    const responses = [response];
    if (name === "summary")
      return yield {
        responses,
        role: "result",
        progress: { completed: fromBinary(TileSummarySchema, content).placed },
      };
    if (name === "header") yield { responses, progress: { total: fromBinary(TileHeaderSchema, content).tiles } };
    else yield { responses, role: name === "progress" ? name : undefined };
  }
  throw endedEarly();
}
