import type { MessageInitShape } from "@bufbuild/protobuf";
import { type CheckUploadRequestSchema, FaultKind, type Verdict } from "@puzzled/api/jigsaw";
import { jigsawService } from "@puzzled/jigsaw/service";
import { InputError } from "@puzzled/runtime";
import { connect, EXIT, print, streamInput } from "../shared/index.js";
import { type PuzzleOptions, puzzleChunks } from "./puzzle-input.js";
import { keywordOf } from "./summary.js";

function describeVerdict({ valid, pieces, placed, faultCount, faults }: Verdict): string {
  if (valid) return `valid: ${placed} of ${pieces} pieces placed, and every side fits`;
  const count = faultCount === 1 ? "1 fault" : `${faultCount} faults`;
  const lines = faults.map(({ line, message }) => `line ${line}: ${message}`);
  if (faultCount > faults.length) lines.push(`and ${faultCount - faults.length} more`);
  return [
    `${faultCount > 0 ? "invalid" : "incomplete"}: ${placed} of ${pieces} pieces placed, ${count}`,
    ...lines,
  ].join("\n");
}

function verdictJson({ valid, pieces, placed, faultCount, faults }: Verdict): string {
  const plainFaults = faults.map(({ kind, message, index, line, piece, cell }) => {
    return { kind: keywordOf(FaultKind[kind]), message, index, line, piece, cell: { x: cell?.x, y: cell?.y } };
  });
  return JSON.stringify({ valid, pieces, placed, faultCount, faults: plainFaults });
}

export async function check(puzzlePath: string, placementsPath: string, options: PuzzleOptions): Promise<void> {
  if (puzzlePath === "-" && placementsPath === "-") {
    throw new InputError("USAGE", "only one of the two files can come from standard input");
  }
  const puzzle = streamInput(puzzlePath, { reuse: true });
  const placements = streamInput(placementsPath);
  function* upload(): Generator<MessageInitShape<typeof CheckUploadRequestSchema>> {
    for (const value of puzzleChunks(puzzle, options)) yield { content: { case: "chunk", value } };
    // This one tells an empty file from none.
    yield { content: { case: "placementsData", value: new Uint8Array(0) } };
    for (const value of placements) yield { content: { case: "placementsData", value } };
    yield { last: true };
  }
  const client = await connect(jigsawService, options);
  const { verdict } = await client.checkUpload(upload());
  if (!verdict) throw new Error("the reply holds no verdict");
  print(options.json ? verdictJson(verdict) : describeVerdict(verdict));
  if (!verdict.valid) process.exitCode = EXIT.noAnswer;
}
