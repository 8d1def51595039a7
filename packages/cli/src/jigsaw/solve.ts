import { existsSync } from "node:fs";
import {
  type DamageReport,
  type Header,
  PictureFormat,
  type ReconstructResponse,
  type Summary,
} from "@puzzled/api/jigsaw";
import { jigsawService } from "@puzzled/jigsaw/service";
import { InputError, PuzzledError, quote } from "@puzzled/runtime";
import {
  checkWritable,
  connect,
  type DetachOptions,
  noAnswer,
  note,
  type Output,
  openOutput,
  print,
  progress,
  readInput,
  stopOnInterrupt,
  streamInput,
} from "../shared/index.js";
import { checkDistinct, type PuzzleOptions, readOptionsOf } from "./puzzle-input.js";
import { describeSummary, isAnswer, summaryJson } from "./summary.js";
import { fileUpload, isWorthPacking, reconstructPacked } from "./upload.js";
import { csvWriter, type Puzzle, pixelWriter, svgWriter, type Writer } from "./writers.js";

interface SolveOptions extends PuzzleOptions, DetachOptions {
  out?: string;
  placements?: string;
}

function extensionOf(picture: string): "png" | "pgm" | "svg" {
  const extension = /\.([^.]*)$/.exec(picture)?.[1].toLowerCase();
  if (extension === "png" || extension === "pgm" || extension === "svg") return extension;
  throw new InputError("USAGE", `--out is ${quote(picture, 200)}; expected a name that ends in .png, .pgm or .svg`);
}

export function isDrawing({ out }: SolveOptions): boolean {
  return out !== undefined && extensionOf(out) === "svg";
}

/** Refuses outputs that cannot be written, before any work is done. `path` is the puzzle's. */
export function checkOutputs({ out, placements, json }: SolveOptions, path?: string): void {
  if (json && placements === "-") {
    throw new InputError("USAGE", "--json and --placements - would share standard output; give --placements a file");
  }
  if (out !== undefined) extensionOf(out);
  checkDistinct(path, out, placements);
  checkWritable(out);
  checkWritable(placements);
}

/** A file being written. */
interface Target {
  path: string;
  output: Output;
  writer: Writer;
}

function openTargets(header: Header, puzzle: Puzzle | undefined, options: SolveOptions): Target[] {
  const { out, placements } = options;
  const targets: Target[] = [];
  if (out !== undefined) {
    const output = openOutput(out);
    const format = extensionOf(out) === "pgm" ? PictureFormat.PGM : PictureFormat.PNG;
    targets.push({
      path: out,
      output,
      writer: puzzle ? svgWriter(output, header, puzzle, options) : pixelWriter(output, header, format, options),
    });
  }
  if (placements !== undefined) {
    const output = openOutput(placements);
    targets.push({ path: placements, output, writer: csvWriter(output) });
  }
  return targets;
}

async function closeTargets(targets: Target[], { placed }: Summary): Promise<void> {
  for (const { writer } of targets) await writer.end();
  // A partial result is worth keeping, but an empty one is not worth an existing file.
  for (const { path, output } of targets) if (placed > 0 || !existsSync(path)) output.commit();
}

/** From now on, a first Ctrl-C ends a local search as its time limit would, and the pieces placed are kept. */
function keepPlacedOnInterrupt(call: AbortController): void {
  stopOnInterrupt();
  process.once("SIGINT", () => call.abort());
}

function report(header: Header, summary: Summary, reports: DamageReport[], { json, placements }: SolveOptions): void {
  if (json) print(summaryJson(header, summary, reports));
  const description = describeSummary(header, summary, reports);
  if (!isAnswer(summary)) noAnswer(description);
  else if (!json) (placements === "-" ? note : print)(description);
}

export async function solve(path: string, options: SolveOptions): Promise<void> {
  checkOutputs(options, path);
  // A drawing needs the file again, and standard input can be read only once.
  const whole = isDrawing(options) ? readInput(path) : undefined;
  const requests = fileUpload(whole ? [whole] : streamInput(path, { reuse: true }), options);
  if (options.detach) return (await import("../shared/detach.js")).detachUpload("jigsaw", requests, options);

  const client = await connect(jigsawService, options);
  const call = new AbortController();
  const puzzle = whole && ({ source: { case: "file", value: whole }, readOptions: readOptionsOf(options) } as const);
  const events =
    !whole && isWorthPacking(path, options)
      ? reconstructPacked(path, options, (upload) => client.reconstructUpload(upload))
      : client.reconstructUpload(requests, { signal: call.signal });
  // Signals are left alone until the header comes, since a handler cannot run while a read blocks.
  await showReconstruction(events, puzzle, options, () => {
    if (options.server === undefined) keepPlacedOnInterrupt(call);
  });
}

/** Follows a reconstruction to its end, writes its files and prints its summary. Only a drawing needs `puzzle`. */
export async function showReconstruction(
  events: AsyncIterable<Pick<ReconstructResponse, "event">>,
  puzzle: Puzzle | undefined,
  options: SolveOptions,
  onHeader?: () => void,
): Promise<void> {
  let header: Header | undefined;
  let targets: Target[] = [];
  const reports: DamageReport[] = [];
  for await (const { event } of events) {
    if (event.case === "header" && !header) {
      header = event.value;
      targets = openTargets(header, puzzle, options);
      onHeader?.();
    } else if (event.case === "batch" && header) {
      for (const { writer } of targets) writer.add(event.value);
      progress(`${event.value.offset + event.value.count} of ${header.width * header.height} pieces placed`);
    } else if (event.case === "progress" && header) {
      const { placed, elapsedSeconds } = event.value;
      progress(
        `${placed} of ${header.width * header.height} pieces placed, searching for ${Math.round(elapsedSeconds)} s`,
      );
    } else if (event.case === "report") {
      reports.push(event.value);
    } else if (event.case === "summary" && header) {
      await closeTargets(targets, event.value);
      return report(header, event.value, reports, options);
    }
  }
  throw new PuzzledError("DATA_LOSS", "STREAM_CUT", "the reconstruction ended without a summary");
}
