/** One seeded shop, stated in many ways. */
import { Random } from "@puzzled/runtime";
import type { Model } from "../../model/types.js";
import { compileModel } from "../../spec/compile.js";

/**
 * Job j is the tasks from `j × machines` on, in order. `time[task][machine]` is 0 where the machine cannot do the task.
 */
export interface Shop {
  readonly jobs: number;
  readonly machines: number;
  readonly time: number[][];
  /** By job. */
  readonly setup: number[][];
}

export function randomShop(jobs: number, machines: number, alternatives: number, seed: number, maxSetup = 0): Shop {
  const random = new Random(seed);
  const list = <T>(length: number, make: (index: number) => T): T[] =>
    Array.from({ length }, (_, index) => make(index));
  const time = list(jobs, () => {
    const route = random.shuffle(Int32Array.from(list(machines, (machine) => machine)));
    return list(machines, (step) =>
      list(machines, (machine) =>
        (machine - route[step] + machines) % machines < alternatives ? 1 + random.below(99) : 0,
      ),
    );
  }).flat();
  return { jobs, machines, time, setup: list(jobs, () => list(jobs, () => random.below(maxSetup + 1))) };
}

/** Fields of a model file. In their text, L is the last task, M the number of machines, and H a horizon. */
export interface ShopStatement {
  readonly variables?: readonly object[];
  /** A text such as `t in 0..L: start[t] >= 5` is an expression with its loops. */
  readonly constraints?: readonly (string | object)[];
  readonly minimize?: string | undefined;
}

/** Every model has `start`. The constants `on` and `takes` give each task's first machine, and its time there. */
export function shopModel({ machines, time, setup }: Shop, ...statements: ShopStatement[]): Model {
  const longestSetup = setup.reduce((most, row) => Math.max(most, ...row), 0);
  const horizon = time.reduce((sum, row) => sum + Math.max(...row) + longestSetup, 0);
  const numbers: Record<string, number> = { L: time.length - 1, M: machines, H: horizon, N: time.length };
  const fill = <T>(part: T): T =>
    JSON.parse(
      JSON.stringify(part).replace(/"[LMHN]"|\b[LMHN]\b/g, (name) => String(numbers[name.replaceAll('"', "")])),
    );
  const on = time.map((row) => row.findIndex((duration) => duration > 0));
  const takes = on.map((machine, task) => time[task][machine]);
  const job = time.map((_, task) => Math.floor(task / machines));
  return compileModel({
    constants: Object.entries({ time, on, takes, setup, job }).map(([name, values]) => ({ name, values })),
    variables: fill([
      { name: "start", shape: ["N"], min: 0, max: "H" },
      ...statements.flatMap(({ variables = [] }) => variables),
    ]),
    constraints: statements
      .flatMap(({ constraints = [] }) => fill(constraints))
      .map((constraint) => {
        if (typeof constraint !== "string")
          return JSON.parse(
            JSON.stringify(constraint).replace('"JOBS"', JSON.stringify(job)).replace('"SETUP"', JSON.stringify(setup)),
          );
        const parts = constraint.split(": ");
        return { forEach: parts.slice(0, -1), expression: parts.at(-1) };
      }),
    ...fill({ minimize: statements.findLast((statement) => "minimize" in statement)?.minimize }),
  });
}

const IN_JOB = "t in 0..L where t % M > 0";
const onEachMachine = (rule: object): object => ({ forEach: ["m in 0..M - 1"], ...rule });
const PAIRS = "a in 0..L: b in 0..L where a < b and on[a] == on[b]";

export const JOBS: ShopStatement = {
  constraints: [`${IN_JOB}: start[t - 1] + takes[t - 1] <= start[t]`],
  minimize: "max(start[t] + takes[t] for t in 0..L)",
};
const TASKS = {
  starts: ["start[t] for t in 0..L where on[t] == m"],
  durations: ["takes[t] for t in 0..L where on[t] == m"],
};
export const MACHINES: ShopStatement = { constraints: [onEachMachine({ disjunctive: TASKS })] };
export const TWO_AT_A_TIME: ShopStatement = {
  constraints: [
    { cumulative: { starts: ["start"], durations: ["takes"], demands: ["1 for t in 0..L"], capacity: "2" } },
  ],
};

/** Each has the same least cost, for a shop with no alternatives. */
export const JOB_SHOP_FORMS: Record<string, ShopStatement[]> = {
  "disjunctive constraints": [JOBS, MACHINES],
  "cumulative constraints": [
    JOBS,
    {
      constraints: [
        onEachMachine({ cumulative: { ...TASKS, demands: ["2 for t in 0..L where on[t] == m"], capacity: "3" } }),
      ],
    },
  ],
  "either-or pairs": [
    JOBS,
    { constraints: [`${PAIRS}: start[a] + takes[a] <= start[b] or start[a] >= start[b] + takes[b]`] },
  ],
  "flags for the order": [
    JOBS,
    {
      variables: [{ name: "first", shape: ["N", "N"], min: 0, max: 1 }],
      constraints: [
        `${PAIRS}: start[a] + takes[a] <= start[b] + H * (1 - first[a][b])`,
        `${PAIRS}: not first[a][b] -> start[b] + takes[b] <= start[a]`,
      ],
    },
  ],
  "variables for ends and makespan": [
    MACHINES,
    {
      variables: [
        { name: "end", shape: ["N"], min: 0, max: "H" },
        { name: "makespan", min: 0, max: "H" },
      ],
      constraints: [
        "t in 0..L: end[t] == start[t] + takes[t]",
        `${IN_JOB}: end[t - 1] <= start[t]`,
        "t in 0..L: makespan >= end[t]",
      ],
      minimize: "makespan",
    },
  ],
};

export const MACHINE_CHOICE: ShopStatement = {
  variables: [{ name: "machine", shape: ["N"], min: 0, max: "M - 1" }],
  constraints: [
    "t in 0..L: time[t][machine[t]] > 0",
    `${IN_JOB}: start[t - 1] + time[t - 1][machine[t - 1]] <= start[t]`,
  ],
  minimize: "max(start[t] + time[t][machine[t]] for t in 0..L)",
};
const OPTIONAL_TASKS = { starts: ["start"], durations: ["time[*][m]"], present: ["machine[t] == m for t in 0..L"] };
export const WITH_SETUPS: ShopStatement = {
  constraints: [onEachMachine({ disjunctive: { ...OPTIONAL_TASKS, setupTimes: "SETUP", families: "JOBS" } })],
};

/** Each has the same least cost, for a shop with no set-up times. */
export const FLEXIBLE_FORMS: Record<string, ShopStatement[]> = {
  "optional tasks": [MACHINE_CHOICE, { constraints: [onEachMachine({ disjunctive: OPTIONAL_TASKS })] }],
  "pairs on the same machine": [
    MACHINE_CHOICE,
    {
      constraints: [
        "a in 0..L: b in 0..a - 1: machine[a] == machine[b] -> start[a] + time[a][machine[a]] <= start[b] or start[b] + time[b][machine[b]] <= start[a]",
      ],
    },
  ],
  "a flag and a start for each alternative": [
    {
      variables: [
        { name: "chosen", shape: ["N", "M"], min: 0, max: 1 },
        { name: "begins", shape: ["N", "M"], min: 0, max: "H" },
        { name: "lasts", shape: ["N"], min: 1, max: 99 },
      ],
      constraints: [
        "t in 0..L: sum(chosen[t]) == 1",
        "t in 0..L: m in 0..M - 1: chosen[t][m] -> lasts[t] == time[t][m] and begins[t][m] == start[t]",
        `${IN_JOB}: start[t - 1] + lasts[t - 1] <= start[t]`,
        onEachMachine({
          cumulative: { starts: ["begins[*][m]"], durations: ["time[*][m]"], demands: ["chosen[*][m]"], capacity: "1" },
        }),
      ],
      minimize: "max(start[t] + lasts[t] for t in 0..L)",
    },
  ],
};
