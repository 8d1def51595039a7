import type { MessageInitShape } from "@bufbuild/protobuf";
import type * as wire from "@puzzled/api/jigsaw";
import { limitsOf, throwIfStopped } from "../../engine/limits.js";
import { paintTiles } from "../../engine/tiles/paint.js";
import { shuffleTiles } from "../../engine/tiles/shuffle.js";
import { gridOf } from "../../engine/tiles/tile-set.js";
import { encodeImage, openImage } from "../../formats/picture/colour.js";
import { boundsOf, type Context, imageFormatOf, inBatches, inParts, missingField } from "./messages.js";

export async function* generate(
  request: wire.GenerateTilesRequest,
  context: Context,
): AsyncGenerator<MessageInitShape<typeof wire.GenerateTilesResponseSchema>> {
  const { tileSize, turned, seed, crop, separateTiles } = request;
  if (request.image.length === 0) throw missingField("image", "a PNG, JPEG or WebP file");
  const format = imageFormatOf(request.format, "format") ?? "png";
  const bounds = boundsOf(context);
  const image = await openImage(request.image, bounds);
  gridOf(image, tileSize, limitsOf(bounds), crop ? "crop" : "suggest-crop");
  const { tiles, answer } = await shuffleTiles(await image.decode(bounds), { ...bounds, tileSize, turned, crop, seed });
  yield { part: { case: "header", value: { tiles: tiles.count, tileSize, ...tiles.size, seed } } };

  // Ids are file names of one length, so that they sort as the tiles are numbered.
  const digits = String(tiles.count - 1).length;
  const extension = format === "jpeg" ? "jpg" : format;
  const ids = separateTiles ? answer.piece.map((tile) => `${String(tile).padStart(digits, "0")}.${extension}`) : [];
  for (const [tile, id] of ids.entries()) {
    throwIfStopped(bounds);
    // One tile is in hand at a time, so memory is reserved for the first alone.
    const own = tile === 0 ? bounds : { ...bounds, reserve: undefined };
    const placements = { piece: [tile], x: [0], y: [0], turns: [0] };
    const file = await encodeImage(await paintTiles(tiles, { width: 1, height: 1, placements }, own), format, own);
    for (const part of inParts(file)) yield { part: { case: "tile", value: { id, image: part } } };
  }
  if (!separateTiles) {
    for (const value of inParts(await encodeImage(tiles.sheet, format, bounds)))
      yield { part: { case: "picture", value } };
  }
  for (const value of inBatches({ ...answer, id: ids })) yield { part: { case: "answer", value } };
}
