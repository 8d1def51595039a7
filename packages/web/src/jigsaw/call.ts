import type { MessageInitShape } from "@bufbuild/protobuf";
import { type GenerateResponse, JigsawService, type PuzzleSchema, type ReconstructResponse } from "@puzzled/api/jigsaw";
import { endpoint, jigsaw } from "../api/clients.js";
import { type Command, curlCall, curlUpload } from "../api/curl.js";
import { bytesOf } from "../api/local-file.js";
import { uploadPuzzle } from "../api/upload.js";
import type { StreamOptions } from "../api/waiting.js";
import { codesFor, SAMPLE_DAMAGE, type Settings } from "./settings.js";

type Puzzle = MessageInitShape<typeof PuzzleSchema>;

/** A reconstruction that is ready to be asked for. */
export interface PuzzleCall {
  command: Command;
  events(options: StreamOptions): AsyncIterable<ReconstructResponse>;
  /** The puzzle's file, unless the user gave it. */
  generate?(signal: AbortSignal): AsyncIterable<GenerateResponse>;
  /** The placements file as the server has stored it, which also has the pieces' ids. */
  storedPlacements?(signal: AbortSignal): Promise<BlobPart>;
  /** The same puzzle as a message, for drawing it. */
  puzzle(): Promise<Puzzle>;
}

function fileCall(file: File, { seed, fileSize, anyFirstPiece, damaged }: Settings): PuzzleCall {
  const [width = 0, height = 0] = fileSize.match(/\d+/g)?.map(Number) ?? [];
  const readOptions = { width, height, anyFirstPiece, damaged };
  const given = Object.entries({ seed, ...readOptions }).filter(([, value]) => value);
  const query = given.map(([name, value], at) => `${at === 0 ? "?" : "&"}${name}=${value}`).join("");
  return {
    command: curlUpload(endpoint(), file.name, query),
    events: (options) => uploadPuzzle(file, query, options),
    puzzle: async () => ({ source: { case: "file", value: await bytesOf(file) }, readOptions }),
  };
}

export async function callFor(settings: Settings): Promise<PuzzleCall> {
  const { source, photoSide, seed, damaged } = settings;
  const repetition = damaged ? 0 : settings.repetition;
  if (source.kind === "file") return fileCall(source.file, settings);
  const cut =
    source.kind === "sample"
      ? { width: source.width, height: source.height, codes: codesFor(source, repetition) }
      : { image: await source.photo.bytesAt(photoSide), codes: codesFor(source.photo.sizeAt(photoSide), repetition) };
  const recipe = { ...cut, seed, damage: damaged ? SAMPLE_DAMAGE : undefined };
  const puzzle: Puzzle = { source: { case: "recipe", value: recipe }, readOptions: damaged ? { damaged } : undefined };
  return {
    command: curlCall(endpoint(), JigsawService.method.reconstruct, { puzzle }),
    events: (options) => jigsaw.reconstruct({ puzzle }, options),
    generate: (signal) => jigsaw.generate({ recipe }, { signal }),
    puzzle: async () => puzzle,
  };
}
