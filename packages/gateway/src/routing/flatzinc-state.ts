import { fromBinary, type MessageInitShape } from "@bufbuild/protobuf";
import {
  Ending,
  FlatZincSummarySchema,
  SolutionSchema,
  SolveFlatZincRequestSchema,
  SolveFlatZincResponseSchema,
  Status,
  type Verdict,
  VerdictSchema,
} from "@puzzled/api/csp";
import { withSolutionCount } from "@puzzled/jobs";
import { contentOf, decodeRequest, encode, fewFieldsOf, fieldsOf, splitOff, withField } from "@puzzled/rpc/server";
import { type JoinedSearch, SearchBudget } from "./search-budget.js";

const EVENT = SolveFlatZincResponseSchema.field;
const REQUEST = SolveFlatZincRequestSchema.field;
const SOLUTION_END = "----------\n";

/**
 * A SolveFlatZinc call across replicas. Each better solution of an optimisation comes as its text and then as a checkpoint,
 * from which the next replica can start. A listing has no checkpoints, and cannot go on once it has printed a solution.
 */
export class FlatZincState implements JoinedSearch {
  readonly budget: SearchBudget;
  isFinished = false;
  solutions = 0;
  private readonly wants: { checkpoints: boolean; eachSolution: boolean };
  private best: { values: Uint8Array; verdict: Verdict } | undefined;
  /** The output events since the last whole solution, and how their text ends. */
  private partial: Uint8Array[] = [];
  private lastCharacters = "";
  /** A whole solution that waits for its checkpoint, which says whether it is an improvement. */
  private candidate: Uint8Array[] = [];
  /** The best solution, for a client that wants only the last. */
  private unprinted: Uint8Array[] = [];
  private printed = 0;
  private readonly warnings = new Set<string>();

  constructor(private readonly request: Uint8Array) {
    const { rest } = splitOff(request, [REQUEST.text, REQUEST.file, REQUEST.options]);
    const { checkpoints, allSolutions, intermediate, maxSolutions } = decodeRequest(SolveFlatZincRequestSchema, rest);
    this.wants = { checkpoints, eachSolution: allSolutions || intermediate || maxSolutions > 1n };
    this.budget = new SearchBudget(contentOf(request, REQUEST.options));
  }

  get canContinue(): boolean {
    return this.printed === 0 || this.best !== undefined;
  }

  nextRequest(): Uint8Array {
    [this.partial, this.candidate, this.lastCharacters] = [[], [], ""];
    const own = fewFieldsOf(this.request).filter(({ number }) => number !== REQUEST.options.number);
    // The text of the best solution must be at hand, in case no replica is left to print it.
    const flags = encode(SolveFlatZincRequestSchema, { checkpoints: true, intermediate: !this.wants.eachSolution });
    const added = withField(flags, REQUEST.options, this.budget.nextOptions(this.best?.values));
    return Buffer.concat([...own.map(({ encoded }) => encoded), added]);
  }

  accept(response: Uint8Array): Uint8Array[] {
    const [event] = fieldsOf(response);
    switch (event?.number) {
      case EVENT.output.number:
        return this.acceptOutput(response, event.content);
      case EVENT.checkpoint.number:
        return this.acceptCheckpoint(response, event.content);
      case EVENT.summary.number:
        return this.acceptSummary(event.content);
      case EVENT.warning.number: {
        const text = Buffer.from(event.content).toString();
        if (this.budget.isResumed && this.warnings.has(text)) return [];
        this.warnings.add(text);
        return [response];
      }
      default:
        return [response];
    }
  }

  bestResult(): Uint8Array[] | undefined {
    if (!this.best || this.printed + this.unprinted.length === 0) return undefined;
    const { options, steps, seconds, secondsLeft } = this.budget;
    const ending = secondsLeft > 0 ? Ending.STOPPED : Ending.TIME_LIMIT;
    const { objective } = this.best.verdict;
    return this.end([], { status: Status.FOUND, ending, objective, seed: options.seed, steps, seconds });
  }

  private acceptOutput(response: Uint8Array, text: Uint8Array): Uint8Array[] {
    this.partial.push(response);
    const last = Buffer.from(text.subarray(-SOLUTION_END.length)).toString("latin1");
    this.lastCharacters = (this.lastCharacters + last).slice(-SOLUTION_END.length);
    if (this.lastCharacters !== SOLUTION_END) return [];
    const solution = this.partial.splice(0);
    // Until a checkpoint has come this may be a listing, whose solutions must not wait for one.
    if (this.wants.eachSolution && !this.best) return this.print(solution);
    this.candidate = solution;
    return [];
  }

  private acceptCheckpoint(response: Uint8Array, content: Uint8Array): Uint8Array[] {
    const solution = this.candidate.splice(0);
    const verdict = fromBinary(VerdictSchema, contentOf(content, SolutionSchema.field.verdict));
    if (this.best && verdict.cost >= this.best.verdict.cost) return [];
    this.best = { values: contentOf(content, SolutionSchema.field.values), verdict };
    this.solutions++;
    this.unprinted = solution;
    const output = this.wants.eachSolution ? this.print(this.unprinted.splice(0)) : [];
    return this.wants.checkpoints ? [...output, response] : output;
  }

  private acceptSummary(content: Uint8Array): Uint8Array[] {
    const summary = fromBinary(FlatZincSummarySchema, content);
    const totals = this.budget.totals(summary);
    if (this.candidate.length > 0) this.unprinted = this.candidate;
    // Only a replica that is shutting down stops a search which nobody has cancelled. Another can go on with it.
    if (this.best && summary.ending === Ending.STOPPED) return [];
    // With little time left, the new replica may not even have read the model.
    const earlier = summary.status === Status.NOT_FOUND ? this.bestResult() : undefined;
    this.isFinished = true;
    return earlier ?? this.end(this.partial, { ...summary, ...totals });
  }

  private print(solution: Uint8Array[]): Uint8Array[] {
    if (solution.length > 0) this.printed++;
    return solution;
  }

  /** `closing` is the output after the last solution. It and the summary count the solutions that the client has had. */
  private end(closing: Uint8Array[], summary: MessageInitShape<typeof FlatZincSummarySchema>): Uint8Array[] {
    const solution = this.print(this.unprinted.splice(0));
    const recounted = withSolutionCount(closing, this.printed);
    const value = { ...summary, solutionCount: BigInt(this.printed) };
    return [...solution, ...recounted, encode(SolveFlatZincResponseSchema, { event: { case: "summary", value } })];
  }
}
