/**
 * Long work that yields every few milliseconds, so that the search can poll its stop. What it yields is the work done
 * since it last did, in the units of `Budget.work`.
 */
export type Task<Result = void> = Generator<number, Result, void>;

/** How many turns of a light loop a task takes between two yields. */
const STRIDE = 1 << 15;

/** Calls `visit` on consecutive parts `from ≤ i < to` of the integers below `count`, and yields after each. */
export function* inStrides(count: number, visit: (from: number, to: number) => void, stride = STRIDE): Task {
  for (let from = 0; from < count; from += stride) {
    const to = Math.min(count, from + stride);
    visit(from, to);
    yield Math.ceil(((to - from) * STRIDE) / stride);
  }
}

const LONGEST_SLICE = 20_000;

/**
 * How much work a running search does before it yields again. Early slices are short, so that short searches show
 * progress.
 */
export function sliceAfter(work: number): number {
  return Math.min(LONGEST_SLICE, 1 + work / 8);
}

/** Why an engine's task ended: nothing can beat the best solution, or it has no move to make. */
export type Ending = "exhausted" | "gave-up";
