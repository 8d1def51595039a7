import { fromBinary } from "@bufbuild/protobuf";
import { FlatZincSummarySchema, SolveFlatZincRequestSchema, SolveFlatZincResponseSchema } from "@puzzled/api/csp";
import { contentOf, decodeRequest, encode } from "@puzzled/rpc/server";
import { eventOf, without } from "../messages.js";
import { digest } from "../store/record.js";
import { ResumedSearch } from "./resumed-search.js";
import { type Attempt, type Entry, endedEarly } from "./task.js";

const SOLUTION_END = "----------\n";
const SOLUTION_COUNT = /^(%%%mzn-stat: nSolutions=)\d+$/m;

/** Corrects the statistics in the output after the last solution, which count only the last replica's solutions. */
export function withSolutionCount(closing: Uint8Array[], count: number): Uint8Array[] {
  return closing.map((response) => {
    const text = Buffer.from(contentOf(response, SolveFlatZincResponseSchema.field.output)).toString();
    const value = text.replace(SOLUTION_COUNT, (_, name) => name + count);
    return encode(SolveFlatZincResponseSchema, { event: { case: "output", value } });
  });
}

/** Gathers output, which may be cut anywhere, into whole solutions. */
class Output {
  responses: Uint8Array[] = [];
  private text = "";

  /** Returns the digest of the solution that this part completes, if it does. */
  add(response: Uint8Array, content: Uint8Array): string | undefined {
    this.responses.push(response);
    this.text += Buffer.from(content).toString("latin1");
    if (!this.text.endsWith(SOLUTION_END)) return undefined;
    const solution = digest(this.text);
    this.text = "";
    return solution;
  }
}

/** An optimisation goes on from its last checkpoint. A listing starts over, and leaves out what it has printed. */
export async function* flatZincTask(attempt: Attempt): AsyncGenerator<Entry> {
  const search = await ResumedSearch.of(attempt, SolveFlatZincResponseSchema);
  /** How often each solution was printed by earlier attempts. Two that differ only in hidden variables print alike. */
  const printed = new Map<string, number>();
  const warnings = new Set<string>();
  const output = new Output();
  for await (const response of attempt.history()) {
    const { name, content } = eventOf(SolveFlatZincResponseSchema, response);
    if (name === "warning") warnings.add(Buffer.from(content).toString());
    const solution = name === "output" && output.add(response, content);
    if (solution) printed.set(solution, (printed.get(solution) ?? 0) + 1);
    output.responses = [];
  }

  let printsAsItGoes = false;
  let maxSolutions = Infinity;
  function rewrite(request: Uint8Array): Uint8Array {
    const { text, file, options } = SolveFlatZincRequestSchema.field;
    const flags = decodeRequest(SolveFlatZincRequestSchema, without(request, text, file, options));
    printsAsItGoes = flags.allSolutions || flags.intermediate || flags.maxSolutions > 1n;
    maxSolutions = Number(flags.maxSolutions) || Infinity;
    return Buffer.concat([search.rewrite(request, options), encode(SolveFlatZincRequestSchema, { checkpoints: true })]);
  }

  let completed = attempt.job.progress?.completed ?? 0;
  for await (const response of attempt.call(rewrite)) {
    const { name, content } = eventOf(SolveFlatZincResponseSchema, response);
    if (name === "checkpoint") {
      yield* search.solution([response], content);
    } else if (name === "summary") {
      const summary = fromBinary(FlatZincSummarySchema, content);
      search.checkFinal(summary);
      if (printsAsItGoes) summary.solutionCount = BigInt(completed);
      summary.seconds += attempt.job.runSeconds;
      const last = encode(SolveFlatZincResponseSchema, { event: { case: "summary", value: summary } });
      const progress = { completed: Number(summary.solutionCount) };
      const closing = printsAsItGoes ? withSolutionCount(output.responses, completed) : output.responses;
      return yield { responses: [...closing, last], role: "result", progress };
    } else if (name !== "output") {
      if (!warnings.has(Buffer.from(content).toString())) yield { responses: [response] };
    } else {
      const solution = output.add(response, content);
      if (!solution || !printsAsItGoes) continue;
      const responses = output.responses.splice(0);
      const repeats = printed.get(solution) ?? 0;
      if (repeats > 0) printed.set(solution, repeats - 1);
      else if (completed < maxSolutions || search.hasSolution)
        yield { responses, progress: { completed: ++completed } };
    }
  }
  throw endedEarly();
}
