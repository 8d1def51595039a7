import type { Algorithm, Progress, Result, SolveStreamResponse, VariableLayout } from "@puzzled/api/csp";

/** A search at one moment. */
export interface Sample {
  seconds: number;
  steps: bigint;
  conflicts: number | undefined;
  /** Of the best solution so far, in an optimisation. */
  cost: bigint | undefined;
  objective: bigint | undefined;
  /** The best proved bound, on the objective and as a cost, and how far the best solution is from it. */
  bound: bigint | undefined;
  costBound: bigint | undefined;
  gap: number | undefined;
  /** The best assignment so far. Empty if there is none, or it is too large to send each time. */
  values: Int32Array;
  /** On the last sample only. */
  result?: Result;
}

/** What one search's stream has said so far. */
export class Trace {
  /** In order of time. */
  readonly samples: Sample[] = [];
  variables: VariableLayout[] = [];
  warnings: string[] = [];
  optimization = false;
  /** Whether the call is in the server's queue. */
  waiting = false;
  private leadingValues: number[][] = [];

  constructor(readonly algorithm: Algorithm) {}

  take({ event }: SolveStreamResponse): void {
    if (event.case === "header") {
      this.variables = this.variables.concat(event.value.variables);
      this.warnings = this.warnings.concat(event.value.warnings);
      this.optimization = event.value.optimization;
    }
    if (event.case === "chunk") this.leadingValues.push(event.value.values);
    if (event.case === "solution") this.leadingValues = [];
    if (event.case === "progress") this.addProgress(event.value);
    if (event.case === "result") this.addResult(event.value);
  }

  /** The latest sample at or before a moment. */
  at(seconds: number): Sample | undefined {
    return this.samples.findLast((sample) => sample.seconds <= seconds);
  }

  private addProgress({ seconds, steps, conflicts, cost, objective, bound, costBound, gap, values }: Progress): void {
    // Reports from the set-up have nothing to show.
    if (steps === 0n && conflicts === undefined) return;
    const known = conflicts === undefined ? undefined : Number(conflicts);
    this.samples.push({
      seconds,
      steps,
      conflicts: known,
      cost,
      objective,
      bound,
      costBound,
      gap,
      values: Int32Array.from(values),
    });
  }

  private addResult(result: Result): void {
    const { seconds, steps, verdict, bound, costBound, gap } = result;
    const solution = verdict?.feasible ? verdict : undefined;
    const values = Int32Array.from([...this.leadingValues, result.values].flat());
    const conflicts = verdict && Number(verdict.conflicts);
    this.leadingValues = [];
    this.samples.push({
      seconds,
      steps,
      conflicts,
      cost: solution?.cost,
      objective: solution?.objective,
      bound,
      costBound,
      gap,
      values,
      result,
    });
  }
}
