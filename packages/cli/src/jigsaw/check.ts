import type { MessageInitShape } from "@bufbuild/protobuf";
import { type CheckUploadRequestSchema, FaultKind, type Verdict } from "@puzzled/api/jigsaw";
import { jigsawService } from "@puzzled/jigsaw/service";
import { InputError } from "@puzzled/runtime";
import { connect, EXIT, print, streamInput } from "../shared/index.js";
import { countsOf } from "./damage.js";
import { type PuzzleOptions, puzzleChunks } from "./puzzle-input.js";
import { keywordOf } from "./summary.js";

interface CheckOptions extends PuzzleOptions {
  answer?: string;
}

function headlineOf({ valid, pieces, placed, faultCount, damage }: Verdict): string {
  const count = `${placed} of ${pieces} pieces placed`;
  if (valid) return damage ? `valid: ${count}, ${countsOf(damage).join(", ")}` : `valid: ${count}, and every side fits`;
  return `${faultCount > 0 ? "invalid" : "incomplete"}: ${count}, ${faultCount === 1 ? "1 fault" : `${faultCount} faults`}`;
}

function describeVerdict(verdict: Verdict): string {
  const { faultCount, faults, score } = verdict;
  const lines = [headlineOf(verdict), ...faults.map(({ line, message }) => `line ${line}: ${message}`)];
  if (faultCount > faults.length) lines.push(`and ${faultCount - faults.length} more`);
  if (score) lines.push(`against the answer: ${score.right} of ${score.truePieces} pieces right, ${score.wrong} wrong`);
  return lines.join("\n");
}

function verdictJson({ valid, pieces, placed, faultCount, faults, damage, score }: Verdict): string {
  const plainFaults = faults.map(({ kind, message, index, line, piece, cell }) => {
    return { kind: keywordOf(FaultKind[kind]), message, index, line, piece, cell };
  });
  const plain = { valid, pieces, placed, faultCount, faults: plainFaults, damage, score };
  return JSON.stringify(plain, (key, value) => (key === "$typeName" ? undefined : value));
}

export async function check(puzzlePath: string, placementsPath: string, options: CheckOptions): Promise<void> {
  if ([puzzlePath, placementsPath, options.answer].filter((path) => path === "-").length > 1) {
    throw new InputError("USAGE", "only one of the files can come from standard input");
  }
  const puzzle = streamInput(puzzlePath, { reuse: true });
  const placements = streamInput(placementsPath);
  const answer = options.answer === undefined ? undefined : streamInput(options.answer);
  function* upload(): Generator<MessageInitShape<typeof CheckUploadRequestSchema>> {
    for (const value of puzzleChunks(puzzle, options)) yield { content: { case: "chunk", value } };
    // The empty chunks tell an empty file from none.
    if (answer) yield { content: { case: "answerData", value: new Uint8Array(0) } };
    for (const value of answer ?? []) yield { content: { case: "answerData", value } };
    yield { content: { case: "placementsData", value: new Uint8Array(0) } };
    for (const value of placements) yield { content: { case: "placementsData", value } };
    yield { last: true };
  }
  const client = await connect(jigsawService, options);
  const { verdict } = await client.checkUpload(upload());
  if (!verdict) throw new Error("the reply holds no verdict");
  print(options.json ? verdictJson(verdict) : describeVerdict(verdict));
  if (!verdict.valid || verdict.score?.wrong) process.exitCode = EXIT.noAnswer;
}
