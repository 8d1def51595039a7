import { existsSync } from "node:fs";
import {
  ImageFormat,
  type RebuildTilesResponse,
  type TileHeader,
  TileOutcome,
  type TilePlacements,
  type TileSummary,
} from "@puzzled/api/jigsaw";
import { jigsawService } from "@puzzled/jigsaw/service";
import { PuzzledError } from "@puzzled/runtime";
import {
  connect,
  type DetachOptions,
  noAnswer,
  note,
  print,
  progress,
  stopOnInterrupt,
  writeOutput,
} from "../../shared/index.js";
import { keywordOf } from "../summary.js";
import { formatOfName, placementsCsv } from "./files.js";
import { checkTileOutputs, type TileOptions, tileUpload } from "./upload.js";

export { checkTileOutputs, type TileOptions, tileUpload };

type Events = AsyncIterable<Pick<RebuildTilesResponse, "event">>;

/** What has come since the last header. */
interface Received {
  header: TileHeader;
  revision: number;
  drafted: number;
  batches: TilePlacements[];
  picture: Uint8Array[];
}

function describe({ tiles }: TileHeader, summary: TileSummary): string {
  const { placed, pictures, meanConfidence, interchangeable } = summary;
  if (summary.outcome !== TileOutcome.COMPLETE) {
    return `stopped after ${summary.elapsedSeconds.toFixed(1)} s, with ${placed} of ${tiles} tiles placed`;
  }
  const sizes = pictures.map(({ width, height }) => `${width}×${height}`).join(", ");
  const empty = pictures.reduce((cells, { width, height }) => cells + width * height, -placed);
  return [
    `${placed} tiles placed in ${pictures.length === 1 ? "a picture" : `${pictures.length} pictures`} of ${sizes}`,
    ...(empty > 0 ? [`${empty} cells empty`] : []),
    `mean confidence ${meanConfidence.toFixed(3)}`,
    ...(interchangeable > 0 ? [`${interchangeable} tiles interchangeable`] : []),
  ].join("; ");
}

function summaryJson({ tiles, tileSize, seed }: TileHeader, summary: TileSummary): string {
  const { placed, width, height, meanConfidence, interchangeable, elapsedSeconds } = summary;
  const outcome = keywordOf(TileOutcome[summary.outcome]);
  const pictures = summary.pictures.map(({ x, y, width, height, tiles }) => ({ x, y, width, height, tiles }));
  const layout = { placed, width, height, pictures, meanConfidence, interchangeable };
  return JSON.stringify({ outcome, tiles, tileSize, ...layout, seed, elapsedSeconds });
}

const ENCODINGS = [
  { format: ImageFormat.PNG, firstByte: 0x89, name: "png" },
  { format: ImageFormat.JPEG, firstByte: 0xff, name: "jpeg" },
  { format: ImageFormat.WEBP, firstByte: 0x52, name: "webp" },
] as const;

/** A job keeps its picture in one format, and may be watched with an `--out` of another. */
async function inFormatOf(path: string, file: Uint8Array): Promise<Uint8Array> {
  const wanted = ENCODINGS.find(({ format }) => format === formatOfName(path));
  if (!wanted || wanted.firstByte === file[0]) return file;
  const { decodeImage, encodeImage } = await import("@puzzled/jigsaw");
  return encodeImage(await decodeImage(file), wanted.name);
}

async function finish(
  { header, batches, picture }: Received,
  summary: TileSummary,
  options: TileOptions,
): Promise<void> {
  const { out, placements, json } = options;
  // A partial result is worth keeping, but an empty one is not worth an existing file.
  if (placements !== undefined && (summary.placed > 0 || !existsSync(placements))) {
    writeOutput(placements, placementsCsv(batches));
  }
  if (out !== undefined && picture.length > 0) writeOutput(out, await inFormatOf(out, Buffer.concat(picture)));
  if (json) print(summaryJson(header, summary));
  if (summary.outcome !== TileOutcome.COMPLETE) noAnswer(describe(header, summary));
  else if (!json) (placements === "-" || out === "-" ? note : print)(describe(header, summary));
}

/** Follows a rebuild to its end, writes its files and prints its summary. */
export async function showTileEvents(events: Events, options: TileOptions, onHeader?: () => void): Promise<void> {
  let received: Received | undefined;
  for await (const { event } of events) {
    if (event.case === "header") {
      received = { header: event.value, revision: 0, drafted: 0, batches: [], picture: [] };
      onHeader?.();
    }
    if (!received) continue;
    if (event.case === "summary") return finish(received, event.value, options);
    if (event.case === "placements") received.batches.push(event.value);
    else if (event.case === "picture") received.picture.push(event.value);
    else if (event.case === "draft") {
      if (event.value.revision !== received.revision) received.drafted = 0;
      received.revision = event.value.revision;
      received.drafted += event.value.placements?.piece.length ?? 0;
    }
    const { tiles } = received.header;
    progress(received.drafted > 0 ? `${received.drafted} of ${tiles} tiles joined` : `comparing ${tiles} tiles`);
  }
  throw new PuzzledError("DATA_LOSS", "STREAM_CUT", "the rebuild ended without a summary");
}

export async function solveTiles(path: string, options: TileOptions & DetachOptions): Promise<void> {
  checkTileOutputs(options, path);
  const requests = tileUpload(path, options);
  if (options.detach) return (await import("../../shared/detach.js")).detachUpload("tiles", requests, options);
  const client = await connect(jigsawService, options);
  const call = new AbortController();
  // From the header on, a first Ctrl-C ends a local search as its time limit would.
  function keepBestOnInterrupt(): void {
    if (options.server !== undefined) return;
    stopOnInterrupt();
    process.once("SIGINT", () => call.abort());
  }
  await showTileEvents(client.rebuildTilesUpload(requests, { signal: call.signal }), options, keepBestOnInterrupt);
}
