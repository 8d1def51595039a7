/** The engine's answers as messages. */
import type { MessageInitShape } from "@bufbuild/protobuf";
import type {
  HeaderSchema,
  ProgressSchema,
  ResultSchema,
  TallySchema,
  VariableLayoutSchema,
  VerdictSchema,
} from "@puzzled/api/csp";
import { isOptimization, type Verdict } from "../engine/check/check.js";
import { namedCount } from "../engine/model/names.js";
import type { Model } from "../engine/model/types.js";
import type { Tally } from "../engine/solve/enumerate.js";
import type { Bounds } from "../engine/solve/incumbent.js";
import type { Progress, Result } from "../engine/solve/solve.js";
import { ALGORITHM_CODES, ENDING_CODES, STATUS_CODES } from "./enums.js";
import type { LoadedProblem } from "./problem.js";

/** At five bytes each, these leave room within 4 MB for the longest verdict. */
export const VALUES_PER_MESSAGE = 500_000;
const DECLARATIONS_PER_HEADER = 10_000;

type HeaderEvent = { event: { case: "header"; value: MessageInitShape<typeof HeaderSchema> } };
type ChunkEvent = { event: { case: "chunk"; value: { values: number[] } } };

export function layoutOf(model: Model): MessageInitShape<typeof VariableLayoutSchema>[] {
  return model.arrays.map(({ name, shape, first }) => ({ name, shape: [...shape], offset: first }));
}

/** `problem` is undefined if time ran out while it was being read. */
export function* headerEvents(problem: LoadedProblem | undefined): Generator<HeaderEvent> {
  const layout = problem === undefined ? [] : layoutOf(problem.model);
  const optimization = problem !== undefined && isOptimization(problem.model);
  for (let start = 0; start === 0 || start < layout.length; start += DECLARATIONS_PER_HEADER) {
    const variables = layout.slice(start, start + DECLARATIONS_PER_HEADER);
    yield {
      event: { case: "header", value: { variables, warnings: start === 0 ? problem?.warnings : [], optimization } },
    };
  }
}

/** The values of the declared variables, without the anonymous ones that follow them. */
export function declaredValues(model: Model, values: Int32Array): Int32Array {
  return values.subarray(0, namedCount(model));
}

/** Yields all but the last part of the values as chunks, and returns that part. */
export function* leadingChunks(values: Int32Array): Generator<ChunkEvent, number[]> {
  let start = 0;
  for (; values.length - start > VALUES_PER_MESSAGE; start += VALUES_PER_MESSAGE) {
    yield { event: { case: "chunk", value: { values: toList(values.subarray(start, start + VALUES_PER_MESSAGE)) } } };
  }
  return toList(values.subarray(start));
}

/** Many times faster than `Array.from`, which goes through an iterator. */
export function toList(values: Int32Array): number[] {
  const list: number[] = new Array(values.length);
  for (let i = 0; i < values.length; i++) list[i] = values[i];
  return list;
}

/** Values far outside their domains can give amounts of any size, which are then cut down to a safe integer. */
function toInt64(value: number): bigint {
  return BigInt(Math.max(Number.MIN_SAFE_INTEGER, Math.min(value, Number.MAX_SAFE_INTEGER)));
}

function optionalInt64(value: number | undefined): bigint | undefined {
  return value === undefined ? undefined : toInt64(value);
}

export function verdictMessage(verdict: Verdict): MessageInitShape<typeof VerdictSchema> {
  return {
    feasible: verdict.feasible,
    conflicts: toInt64(verdict.conflicts),
    objective: optionalInt64(verdict.objective),
    penalty: toInt64(verdict.penalty),
    cost: toInt64(verdict.cost),
    violations: verdict.violations.map(({ name, amount, weight }) => ({
      name,
      amount: toInt64(amount),
      weight: toInt64(weight),
    })),
    violationCount: verdict.violationCount,
  };
}

function boundFields({ bound, costBound, gap }: Bounds): { bound?: bigint; costBound?: bigint; gap?: number } {
  return { bound: optionalInt64(bound), costBound: optionalInt64(costBound), gap };
}

export function resultMessage(result: Result, values: number[]): MessageInitShape<typeof ResultSchema> {
  return {
    status: STATUS_CODES[result.status],
    values,
    verdict: result.verdict && verdictMessage(result.verdict),
    optimization: result.optimization,
    ending: ENDING_CODES[result.ending],
    algorithm: ALGORITHM_CODES[result.algorithm],
    seed: result.seed,
    steps: toInt64(result.steps),
    seconds: result.seconds,
    ...boundFields(result),
  };
}

export function progressMessage(progress: Progress, values: number[]): MessageInitShape<typeof ProgressSchema> {
  return {
    seconds: progress.seconds,
    steps: toInt64(progress.steps),
    conflicts: optionalInt64(progress.conflicts && Math.ceil(progress.conflicts)),
    cost: optionalInt64(progress.cost),
    objective: optionalInt64(progress.objective),
    ...boundFields(progress),
    values,
  };
}

export function tallyMessage({
  count,
  exact,
  ending,
  seed,
  steps,
  seconds,
}: Tally): MessageInitShape<typeof TallySchema> {
  return { count: String(count), exact, ending: ENDING_CODES[ending], seed, steps: toInt64(steps), seconds };
}
