import { concatenate } from "../lists.js";
import { invalidModel, requireOneEach } from "../validate.js";
import type { ConstraintKind, Numbers, RuleFields } from "./kind.js";
import { peakExcess, type TasksSpec, validateAmounts } from "./tasks.js";

/** No two tasks run at the same time. */
export interface DisjunctiveSpec extends TasksSpec {
  /** A square matrix. Row a, column b is the least gap from the end of a task of family a to any later task of family b. */
  readonly setupTimes?: Numbers;
  /** Each task's row and column in `setupTimes`. Default: its position. */
  readonly families?: Numbers;
}

/**
 * No two tasks run at once. `starts` and `durations` name variables, and durations have no negative values. A task of
 * duration 0 fits anywhere and needs no set-up, so an optional task has that duration when it is absent.
 */
export interface DisjunctiveRule {
  readonly kind: "disjunctive";
  readonly starts: Int32Array;
  readonly durations: Int32Array;
  readonly setups?: Setups;
}

/** The gaps that must lie between tasks. They hold between every two tasks, and not only between neighbours. */
export interface Setups {
  /** Each task's family, from 0 up to `familyCount`. */
  readonly families: Int32Array;
  readonly familyCount: number;
  /** A square matrix over the families, row by row, with no negative entry. */
  readonly times: Int32Array;
}

/** The least gap from the end of task `earlier` to the start of task `later`. Tasks are positions in the rule. */
export function setupTime({ families, familyCount, times }: Setups, earlier: number, later: number): number {
  return times[families[earlier] * familyCount + families[later]];
}

export const disjunctive: ConstraintKind<DisjunctiveRule, DisjunctiveSpec> = {
  fields: ["starts", "durations", "present", "setupTimes", "families"],

  read(spec) {
    const starts = spec.variables("starts");
    const durations = spec.variablesOrZero("durations", "present");
    return { kind: "disjunctive", starts, durations, setups: readSetups(spec, starts.length) };
  },

  variables: (rule) => concatenate([rule.starts, rule.durations]),
  distinctCount: () => 0,

  validate({ starts, durations, setups }, ranges) {
    validateAmounts(durations, "duration", starts, ranges);
    if (setups === undefined) return;
    const { families, familyCount, times } = setups;
    requireOneEach(families, "families", starts, "tasks");
    if (times.length !== familyCount ** 2)
      throw invalidModel(`there are ${times.length} set-up times; expected ${familyCount} rows of ${familyCount}`);
    if (times.some((time) => time < 0)) throw invalidModel("a set-up time is negative; it must be 0 or more");
    const stray = families.find((family) => family < 0 || family >= familyCount);
    if (stray !== undefined)
      throw invalidModel(`the family ${stray} has no set-up times; expected a family in 0..${familyCount - 1}`);
  },

  violation: ({ starts, durations, setups }, values) =>
    peakExcess(starts, durations, () => 1, 1, values) ||
    (setups ? missingSetupTime(starts, durations, setups, values) : 0),
};

function readSetups(spec: RuleFields<keyof DisjunctiveSpec>, taskCount: number): Setups | undefined {
  const times = spec.integers("setupTimes", 0);
  const listed = spec.integers("families", 0);
  if (times.length === 0 && listed.length === 0) return undefined;
  if (times.length === 0) throw spec.mismatch("setupTimes", "a square matrix, with a row for each family");
  const familyCount = listed.length > 0 || taskCount === 0 ? Math.round(Math.sqrt(times.length)) : taskCount;
  spec.requireRowsOf("setupTimes", familyCount);
  const families = listed.length > 0 ? listed : Int32Array.from({ length: taskCount }, (_, task) => task);
  return { families, familyCount, times };
}

/** For tasks that do not overlap: by how much the gaps between them fall short, in all. */
function missingSetupTime(starts: Int32Array, durations: Int32Array, setups: Setups, values: Int32Array): number {
  const order = [...starts.keys()].filter((task) => values[durations[task]] > 0);
  order.sort((a, b) => values[starts[a]] - values[starts[b]]);
  const longest = setups.times.reduce((most, time) => Math.max(most, time), 0);
  let missing = 0;
  order.forEach((earlier, rank) => {
    const end = values[starts[earlier]] + values[durations[earlier]];
    for (let next = rank + 1; next < order.length && values[starts[order[next]]] < end + longest; next++)
      missing += Math.max(0, end + setupTime(setups, earlier, order[next]) - values[starts[order[next]]]);
  });
  return missing;
}
