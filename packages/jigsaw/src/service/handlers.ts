import * as wire from "@puzzled/api/jigsaw";
import type { CallContext, Handlers } from "@puzzled/rpc/service";
import { InputError, yieldToEventLoop } from "@puzzled/runtime";
import { checkOptions, type ReconstructOptions, reconstruct } from "../engine/assemble/reconstruct.js";
import { solve } from "../engine/assemble/solve.js";
import { Checker, type Verdict } from "../engine/check/checker.js";
import { type Bounds, checkSize, type JigsawLimits, throwIfStopped } from "../engine/limits.js";
import { LinkHeadStart } from "../engine/links/links.js";
import { PackedPuzzle } from "../engine/puzzle/puzzle.js";
import type { ReadOptions } from "../formats/options.js";
import { encodePgm } from "../formats/picture/pgm.js";
import { answerChunks, readAnswer, readPlacements } from "../formats/placements-file.js";
import { checkDrawable, drawAssembly, drawPieces } from "../render/drawing.js";
import { columnsMessage, eventMessages, reportMessage, summaryMessage, verdictMessage } from "./messages.js";
import { generatedFrom, missingField, puzzleFrom, readOptionsOf, uploadedOptions, uploadedPuzzle } from "./puzzles.js";
import { tileHandlers } from "./tiles/handlers.js";
import { Upload } from "./upload.js";

const PART_BYTES = 2 ** 20;
/** A placement takes at most 12 bytes of a reply at this size, so they all fit in 4 MB. */
const MAX_SOLVE_PIECES = 2 ** 18;
/** An id adds up to 131 bytes to a placement, and a report may add as many again for the pieces left over. */
const MAX_WORDY_SOLVE_PIECES = 2 ** 14;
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

/** Whether threads may begin on a puzzle while it is being read. */
function mayStartEarly({ isLocal }: Context): boolean {
  // In a server they would wait on a slow upload, and their shared memory would outlast the call.
  if (!isLocal) return false;
  // This flag is for `ulimit -v`, under which a thread that finds no address space ends the process.
  return ![...process.execArgv, process.env.NODE_OPTIONS].join().includes("--disable-wasm-trap-handler");
}

function unknownValue(field: string, value: number, expected: string): InputError {
  return new InputError("UNKNOWN_VALUE", `${field} is ${value}; expected ${expected}`, { field, value, expected });
}

function checkSolveSize(puzzle: PackedPuzzle): void {
  const count = Math.max(puzzle.pieceCount, puzzle.cellCount);
  const isWordy = puzzle.damaged || puzzle.ids !== undefined;
  const limit = isWordy ? MAX_WORDY_SOLVE_PIECES : MAX_SOLVE_PIECES;
  if (count <= limit) return;
  const message = `the puzzle has ${count} pieces, and Solve takes at most ${limit}${isWordy ? " with damage or ids" : ""}; call Reconstruct`;
  throw new InputError("LIMIT_EXCEEDED", message, { value: count, expected: `at most ${limit}` });
}

async function checkUploaded(upload: Upload, options: ReadOptions): Promise<Verdict> {
  const puzzle = await uploadedPuzzle(upload, options);
  const hasAnswer = (await upload.nextKind()) === "answerData";
  const checker = new Checker(
    puzzle,
    options,
    hasAnswer ? await readAnswer(puzzle, upload.takeRun("answerData"), options) : undefined,
  );
  const kind = await upload.nextKind();
  if (kind === "placementsData") await readPlacements(upload.takeRun(kind), "placements", checker, options);
  else if (kind === "placements") for await (const columns of upload.takeRun(kind)) checker.addColumns(columns);
  else throw missingField("placements", "placements or placements_data after the puzzle");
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
    yield* eventMessages(reconstruct(await puzzleFrom(request.puzzle, options), options));
  },

  async *reconstructUpload(requests, context) {
    const upload = new Upload(requests);
    const options = optionsOf((await upload.take("settings")) ?? {}, context);
    const readOptions = await uploadedOptions(upload, options);
    const { threads = 1 } = options;
    const observer = mayStartEarly(context) && threads > 1 ? new LinkHeadStart(threads) : undefined;
    try {
      const observed = { ...readOptions, observer };
      yield* eventMessages(reconstruct(await uploadedPuzzle(upload, observed), options));
    } finally {
      observer?.release();
    }
  },

  async solve(request, context) {
    const options = optionsOf(request, context);
    const puzzle = await puzzleFrom(request.puzzle, options);
    checkSolveSize(PackedPuzzle.of(puzzle));
    const { header, placements, summary } = await solve(puzzle, options);
    const report = summary.damage && reportMessage(summary.damage);
    return { header, placements: columnsMessage(placements), summary: summaryMessage(summary), report };
  },

  async *generate({ recipe, answer }, context) {
    if (!recipe) throw missingField("recipe", "a size or an image");
    const bounds = boundsOf(context);
    const generated = await generatedFrom(recipe, bounds);
    for (const data of answer ? answerChunks(generated) : generated.chunks()) {
      throwIfStopped(bounds);
      yield { data };
      await yieldToEventLoop();
    }
  },

  async check({ puzzle: message, answer: given, answerFile }, context) {
    if (!given.case) throw missingField("placements", "one of placements, placements_file and placements_text");
    const options = readOptionsOf(message?.readOptions, boundsOf(context));
    const puzzle = await puzzleFrom(message, options);
    const checker = new Checker(
      puzzle,
      options,
      answerFile.length > 0 ? await readAnswer(puzzle, answerFile, options) : undefined,
    );
    if (given.case === "placements") checker.addColumns(given.value);
    else await readPlacements(given.value, "placements", checker, options);
    return { verdict: verdictMessage(checker.finish()) };
  },

  async checkUpload(requests, context) {
    const upload = new Upload(requests);
    return { verdict: verdictMessage(await checkUploaded(upload, await uploadedOptions(upload, boundsOf(context)))) };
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
