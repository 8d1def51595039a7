import * as wire from "@puzzled/api/jigsaw";
import { type CallContext, type Handlers, mapStream } from "@puzzled/rpc/service";
import { InputError, yieldToEventLoop } from "@puzzled/runtime";
import { checkOptions, type ReconstructOptions, reconstruct } from "../engine/assemble/reconstruct.js";
import { solve } from "../engine/assemble/solve.js";
import { Checker, checkPlacements, type Verdict } from "../engine/check/checker.js";
import { type Bounds, checkSize, type JigsawLimits, throwIfStopped } from "../engine/limits.js";
import type { Puzzle } from "../engine/puzzle/puzzle.js";
import { encodePgm } from "../formats/picture/pgm.js";
import { checkPlacementsFile } from "../formats/placements-file.js";
import { checkDrawable, drawAssembly, drawPieces } from "../render/drawing.js";
import { columnsMessage, eventMessage, summaryMessage, verdictMessage } from "./messages.js";
import { generatedFrom, missingField, puzzleFrom, uploadedPuzzle } from "./puzzles.js";
import { tileHandlers } from "./tiles/handlers.js";
import { Upload } from "./upload.js";

const PART_BYTES = 2 ** 20;
/** A placement takes at most 12 bytes of a reply at this size, so they all fit in 4 MB. */
const MAX_SOLVE_PIECES = 2 ** 18;
/** The pixels, the rows as filtered with an alpha channel, and the file. */
const RENDER_BYTES_PER_PIXEL = 8;

type Context = CallContext<JigsawLimits>;

function boundsOf(context: Context): Bounds {
  return { limits: context.limits, stop: context.stop, reserve: (bytes) => context.reserve(bytes) };
}

/** Checked at once, so that a bad setting does not wait for the end of an upload. */
function optionsOf(
  { options, resume }: { options?: wire.ReconstructOptions; resume?: wire.Resume },
  context: Context,
): ReconstructOptions {
  const chosen = {
    ...boundsOf(context),
    seed: options?.seed,
    threads: Math.min(options?.threads || context.threads, context.threads),
    timeLimitSeconds: options?.timeLimitSeconds === 0 ? undefined : options?.timeLimitSeconds,
    resume: resume?.offset || resume?.token ? resume : undefined,
  };
  checkOptions(chosen);
  return chosen;
}

function unknownValue(field: string, value: number, expected: string): InputError {
  return new InputError("UNKNOWN_VALUE", `${field} is ${value}; expected ${expected}`, { field, value, expected });
}

async function checkUploaded(puzzle: Puzzle, upload: Upload, bounds: Bounds): Promise<Verdict> {
  const kind = await upload.nextKind();
  if (kind === "placementsData") return checkPlacementsFile(puzzle, upload.takeRun(kind), bounds);
  if (kind !== "placements") throw missingField("placements", "placements or placements_data after the puzzle");
  const checker = new Checker(puzzle, bounds);
  for await (const columns of upload.takeRun(kind)) checker.addColumns(columns);
  return checker.finish();
}

/** Joins or cuts the parts of a document to messages of a good size. */
function* inMessages(parts: Iterable<string>, bounds: Bounds): Generator<{ svg: string }> {
  const size = PART_BYTES / 4;
  let held = "";
  for (const part of parts) {
    throwIfStopped(bounds);
    for (held += part; held.length >= size; held = held.slice(size)) yield { svg: held.slice(0, size) };
  }
  if (held) yield { svg: held };
}

export const handlers: Handlers<typeof wire.JigsawService, JigsawLimits> = {
  ...tileHandlers,

  async *reconstruct(request, context) {
    const options = optionsOf(request, context);
    yield* mapStream(reconstruct(await puzzleFrom(request.puzzle, options), options), eventMessage);
  },

  async *reconstructUpload(requests, context) {
    const upload = new Upload(requests);
    const options = optionsOf((await upload.take("settings")) ?? {}, context);
    const puzzle = await uploadedPuzzle(upload, options);
    yield* mapStream(reconstruct(puzzle, options), eventMessage);
  },

  async solve(request, context) {
    const options = optionsOf(request, context);
    const puzzle = await puzzleFrom(request.puzzle, options);
    if (puzzle.pieceCount > MAX_SOLVE_PIECES) {
      const message = `the puzzle has ${puzzle.pieceCount} pieces, and Solve takes at most ${MAX_SOLVE_PIECES}; call Reconstruct`;
      throw new InputError("LIMIT_EXCEEDED", message, {
        value: puzzle.pieceCount,
        expected: `at most ${MAX_SOLVE_PIECES}`,
      });
    }
    const { header, placements, summary } = await solve(puzzle, options);
    return { header, placements: columnsMessage(placements), summary: summaryMessage(summary) };
  },

  async *generate({ recipe }, context) {
    if (!recipe) throw missingField("recipe", "a size or an image");
    const bounds = boundsOf(context);
    for (const data of (await generatedFrom(recipe, bounds)).chunks()) {
      throwIfStopped(bounds);
      yield { data };
      await yieldToEventLoop();
    }
  },

  async check({ puzzle: message, answer }, context) {
    if (!answer.case) throw missingField("placements", "one of placements, placements_file and placements_text");
    const bounds = boundsOf(context);
    const puzzle = await puzzleFrom(message, bounds);
    const verdict =
      answer.case === "placements"
        ? checkPlacements(puzzle, answer.value, bounds)
        : await checkPlacementsFile(puzzle, answer.value, bounds);
    return { verdict: verdictMessage(verdict) };
  },

  async checkUpload(requests, context) {
    const bounds = boundsOf(context);
    const upload = new Upload(requests);
    return { verdict: verdictMessage(await checkUploaded(await uploadedPuzzle(upload, bounds), upload, bounds)) };
  },

  async *draw({ puzzle: message, view, placements }, context) {
    if (!(view in wire.View)) throw unknownValue("view", view, "VIEW_ASSEMBLED or VIEW_LOOSE");
    const bounds = boundsOf(context);
    const puzzle = await puzzleFrom(message, bounds);
    checkDrawable(puzzle, bounds);
    const parts =
      view === wire.View.LOOSE
        ? drawPieces(puzzle, bounds)
        : drawAssembly(puzzle, placements ?? (await solve(puzzle, bounds)).placements, bounds);
    yield* inMessages(parts, bounds);
  },

  async *render({ width, height, greys, present, format }, context) {
    if (!(format in wire.PictureFormat))
      throw unknownValue("format", format, "PICTURE_FORMAT_PNG or PICTURE_FORMAT_PGM");
    checkSize({ width, height }, context.limits, { field: "width" });
    context.reserve(RENDER_BYTES_PER_PIXEL * greys.length);
    const encode =
      format === wire.PictureFormat.PGM ? encodePgm : (await import("../formats/picture/png.js")).encodePng;
    const file = encode({ width, height, greys, present: present.length > 0 ? present : undefined });
    for (let start = 0; start < file.length; start += PART_BYTES)
      yield { data: file.subarray(start, start + PART_BYTES) };
  },
};
