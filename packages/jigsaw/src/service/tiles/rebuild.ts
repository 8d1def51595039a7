import type { MessageInitShape } from "@bufbuild/protobuf";
import * as wire from "@puzzled/api/jigsaw";
import type { Stream } from "@puzzled/rpc/service";
import { checkLimit, InputError, option } from "@puzzled/runtime";
import type { Bounds } from "../../engine/limits.js";
import { checkPaintable, paintTiles } from "../../engine/tiles/paint.js";
import { checkRebuildOptions, type RebuildOptions, rebuildTiles, type TileResult } from "../../engine/tiles/rebuild.js";
import { checkTileSize, type TileSet } from "../../engine/tiles/tile-set.js";
import { checkEncodable, encodeImage, type ImageFormat } from "../../formats/picture/colour.js";
import { readShuffledPicture, readTileFiles, type TileFile } from "../../formats/picture/tile-files.js";
import { boundsOf, type Context, imageFormatOf, inBatches, inParts, missingField } from "./messages.js";

type Request = Pick<wire.RebuildTilesUploadRequest, "source" | "options" | "last">;
type Response = Pick<MessageInitShape<typeof wire.RebuildTilesResponseSchema>, "event">;

interface Settings extends RebuildOptions {
  tileSize?: number;
  format?: ImageFormat;
}

/** Checked at once, so that a bad setting does not wait for the end of an upload. */
function settingsOf(options: wire.TileOptions | undefined, context: Context): Settings {
  const { width = 0, height = 0, pictureFormat = wire.ImageFormat.UNSPECIFIED } = options ?? {};
  const settings = {
    ...boundsOf(context),
    tileSize: options?.tileSize || undefined,
    turned: options?.turned,
    size: width || height ? { width, height } : undefined,
    seed: options?.seed,
    threads: Math.min(options?.threads || context.threads, context.threads),
    timeLimitSeconds: options?.timeLimitSeconds === 0 ? undefined : options?.timeLimitSeconds,
    format: imageFormatOf(pictureFormat, "options.picture_format"),
  };
  if (settings.tileSize !== undefined) checkTileSize(settings.tileSize);
  checkRebuildOptions(settings);
  return settings;
}

function missingTileSize(): InputError {
  const message = `a shuffled picture needs ${option("tileSize")}, the side of its tiles in pixels`;
  return new InputError("MISSING_FIELD", message, { field: "options.tile_size", expected: "at least 2" });
}

async function receive(requests: Stream<Request>, context: Context): Promise<{ tiles: TileSet; settings: Settings }> {
  let settings: Settings | undefined;
  const parts: Uint8Array[] = [];
  const files: TileFile[] = [];
  let bytes = 0;
  for await (const { source, options, last } of requests) {
    settings ??= settingsOf(options, context);
    const content = source?.content;
    const before = bytes;
    if (content?.case === "picture") {
      if (!settings.tileSize) throw missingTileSize();
      parts.push(content.value);
      bytes += content.value.length;
    } else if (content?.case === "tileList") {
      checkLimit(context.limits, "maxTiles", files.length + content.value.tiles.length, "the number of tiles so far");
      for (const tile of content.value.tiles) {
        files.push(tile);
        bytes += tile.image.length + tile.id.length;
      }
    }
    if (parts.length > 0 && files.length > 0) {
      const expected = "a picture or a list of tiles";
      throw new InputError("MIXED_UPLOAD", `the upload has both a picture and tiles; expected ${expected}`, {
        expected,
      });
    }
    checkLimit(context.limits, "maxPuzzleBytes", bytes, "the size of the files so far, in bytes");
    // A picture's parts are held twice, once they are joined.
    context.reserve((parts.length > 0 ? 2 : 1) * (bytes - before));
    if (!last) continue;
    if (files.length > 0) return { tiles: await readTileFiles(files, settings), settings };
    if (parts.length === 0) throw missingField("source", "a picture or at least one tile");
    return {
      tiles: await readShuffledPicture(Buffer.concat(parts.splice(0)), settings.tileSize ?? 0, settings),
      settings,
    };
  }
  // To a server, a cancelled upload looks like one that has ended.
  const facts = { field: "last", expected: "true on the final message" };
  throw new InputError("UPLOAD_INCOMPLETE", "the upload ended before a message with `last` set", facts);
}

function summaryOf(result: TileResult): MessageInitShape<typeof wire.TileSummarySchema> {
  const { outcome, width, height, pictures, placements, elapsedSeconds } = result;
  const placed = placements.piece.length;
  return {
    outcome: outcome === "complete" ? wire.TileOutcome.COMPLETE : wire.TileOutcome.STOPPED,
    placed,
    width,
    height,
    pictures,
    meanConfidence: placements.confidence.reduce((sum, confidence) => sum + confidence, 0) / Math.max(1, placed),
    interchangeable: placements.group.filter((group) => group > 0).length,
    elapsedSeconds,
  };
}

async function* finalEvents(tiles: TileSet, result: TileResult, settings: Settings): AsyncGenerator<Response> {
  for (const value of inBatches(result.placements)) yield { event: { case: "placements", value } };
  if (settings.format && result.pictures.length > 0) {
    // A stop that has ended the search still wants its picture. If the call was cancelled, this is never reached.
    const bounds: Bounds = settings.stop?.requested ? { ...settings, stop: undefined } : settings;
    const file = await encodeImage(await paintTiles(tiles, result, bounds), settings.format, bounds);
    for (const value of inParts(file)) yield { event: { case: "picture", value } };
  }
  yield { event: { case: "summary", value: summaryOf(result) } };
}

export async function* rebuild(requests: Stream<Request>, context: Context): AsyncGenerator<Response> {
  const { tiles, settings } = await receive(requests, context);
  const { size = tiles.size, format } = settings;
  if (size && format) {
    checkPaintable(size, tiles.tileSize, settings);
    checkEncodable({ width: size.width * tiles.tileSize, height: size.height * tiles.tileSize }, format);
  }
  for await (const event of rebuildTiles(tiles, settings)) {
    if (event.type === "header") {
      const value = { tiles: event.tiles, tileSize: event.tileSize, ...event.size, seed: event.seed };
      yield { event: { case: "header", value } };
    } else if (event.type === "draft") {
      for (const placements of inBatches(event.placements)) {
        yield { event: { case: "draft", value: { revision: event.revision, placements } } };
      }
    } else if (event.type === "progress") {
      yield { event: { case: "progress", value: { elapsedSeconds: event.elapsedSeconds } } };
    } else {
      yield* finalEvents(tiles, event, settings);
    }
  }
}
