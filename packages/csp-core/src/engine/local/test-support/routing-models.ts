/** One seeded vehicle routing problem, stated in many ways. */
import { Random } from "@puzzled/runtime";
import type { Model } from "../../model/types.js";
import { compileModel } from "../../spec/compile.js";

/** The first `vehicles` places are copies of the depot. */
export interface RoutingInstance {
  readonly vehicles: number;
  readonly capacity: number;
  readonly distance: number[][];
  readonly demand: number[];
  readonly opens: number[];
  readonly closes: number[];
}

export const HORIZON = 6000;

export function routingInstance(customers: number, vehicles: number, seed: number): RoutingInstance {
  const random = new Random(seed);
  const each = <T>(depot: T, customer: (place: number) => T): T[] =>
    Array.from({ length: vehicles + customers }, (_, place) => (place < vehicles ? depot : customer(place)));
  const points = each([500, 500], () => [random.below(1000), random.below(1000)]);
  const distance = points.map(([x, y]) => points.map(([u, v]) => Math.round(Math.hypot(x - u, y - v))));
  const demand = each(0, () => 1 + random.below(30));
  const opens = each(0, (place) => distance[0][place] + random.below(HORIZON - 2500));
  const closes = each(HORIZON, (place) => opens[place] + 500 + random.below(500));
  const capacity = Math.max(30, Math.ceil((1.2 * demand.reduce((sum, q) => sum + q)) / vehicles));
  return { vehicles, capacity, distance, demand, opens, closes };
}

/** Fields of a model file. In their text, K is the number of vehicles, Q their capacity, and L the last place. */
export interface Statement {
  readonly variables?: readonly (readonly [name: string, max: number | string, dimensions?: number])[];
  /** A text such as `i in 0..L: next[i] != i` is an expression with its loops. */
  readonly constraints?: readonly (string | object)[];
  readonly minimize?: string;
}

export function routingModel(instance: RoutingInstance, ...statements: Statement[]): Model {
  const { vehicles, capacity, distance, demand, opens, closes } = instance;
  const size = demand.length;
  const numbers: Record<string, number> = { K: vehicles, Q: capacity, L: size - 1, H: HORIZON };
  const fill = <T>(part: T): T =>
    JSON.parse(JSON.stringify(part).replace(/\b[KQLH]\b/g, (name) => String(numbers[name])));
  return compileModel({
    constants: Object.entries({ d: distance, q: demand, opens, closes }).map(([name, values]) => ({ name, values })),
    variables: statements
      .flatMap(({ variables = [] }) => variables)
      .map(([name, max, dimensions = 1]) => ({
        name,
        shape: Array(dimensions).fill(size),
        min: 0,
        max: Number(fill(max)),
      })),
    constraints: statements
      .flatMap(({ constraints = [] }) => fill(constraints))
      .map((constraint) => {
        if (typeof constraint !== "string") return constraint;
        const parts = constraint.split(": ");
        return { forEach: parts.slice(0, -1), expression: parts.at(-1) };
      }),
    minimize: fill(statements.findLast(({ minimize }) => minimize)?.minimize ?? "0"),
  });
}

const LENGTH = "sum(d[i][next[i]] for i in 0..L)";

export const CIRCUIT: Statement = {
  variables: [["next", "L"]],
  constraints: [{ circuit: { variables: ["next"] } }],
  minimize: LENGTH,
};
export const ROUTES: Statement = { ...CIRCUIT, constraints: [{ routes: { variables: ["next"], depots: "K" } }] };

const loads = (...constraints: string[]): Statement => ({ variables: [["load", "Q"]], constraints });
const EMPTY = "i in 0..K - 1: load[i] == 0";
export const LOADS = loads(EMPTY, "i in 0..L: next[i] >= K -> load[next[i]] == load[i] + q[next[i]]");
export const LABELS: Statement = {
  variables: [["vehicle", "L"]],
  constraints: ["i in 0..K - 1: vehicle[i] == i", "i in 0..L: next[i] >= K -> vehicle[next[i]] == vehicle[i]"],
};

/** Each has the same least cost. */
export const CAPACITY_FORMS: Record<string, Statement[]> = {
  "element and equations": [CIRCUIT, LOADS],
  "all-different successors": [{ ...CIRCUIT, constraints: [{ allDifferent: { variables: ["next"] } }] }, LOADS],
  "a total that is at least the length": [
    CIRCUIT,
    LOADS,
    { variables: [["total", 99999]], constraints: [`total[0] >= ${LENGTH}`], minimize: "total[0]" },
  ],
  "the routes constraint": [ROUTES, LOADS],
  "an implication for each arc": [
    CIRCUIT,
    loads(EMPTY, "i in 0..L: j in K..L: next[i] == j -> load[j] == load[i] + q[j]"),
  ],
  inequalities: [CIRCUIT, loads("i in 0..L: next[i] < K or load[i] + q[next[i]] <= load[next[i]]")],
  "a conditional value": [CIRCUIT, loads("i in 0..L: load[next[i]] == if(next[i] < K, 0, load[i] + q[next[i]])")],
  "a stock that runs down": [CIRCUIT, loads("i in 0..L: next[i] >= K -> load[next[i]] == load[i] - q[next[i]]")],
  "loads on arrival": [
    CIRCUIT,
    loads("i in K..L: load[next[i]] == load[i] + q[i]", "i in 0..K - 1: load[next[i]] == 0"),
  ],
  predecessors: [CIRCUIT, loads(EMPTY, "i in K..L: load[i] == load[next[i]] + q[i]")],
  "successors and predecessors": [
    CIRCUIT,
    { variables: [["previous", "L"]], constraints: [{ inverse: { variables: ["next"], inverse: ["previous"] } }] },
    loads(EMPTY, "i in K..L: load[i] >= load[previous[i]] + q[i]"),
  ],
  "sums over vehicle labels": [
    CIRCUIT,
    LABELS,
    { constraints: ["k in 0..K - 1: sum(q[i] * (vehicle[i] == k) for i in K..L) <= Q"] },
  ],
  "a capacity for each label": [
    ROUTES,
    LABELS,
    { ...LOADS, variables: [["load", 9999]] },
    { constraints: ["i in K..L: load[i] <= Q + (vehicle[i] >= K)"] },
  ],
  "a flag for each arc": [
    {
      variables: [["x", 1, 2]],
      constraints: [
        "i in K..L: sum(x[i][j] for j in K - 1..L where j != i) == 1",
        "j in K..L: sum(x[i][j] for i in K - 1..L where j != i) == 1",
        "sum(x[K - 1][j] for j in K..L) <= K",
      ],
      minimize: "sum(d[i][j] * x[i][j] for i in K - 1..L for j in K - 1..L)",
    },
    loads(
      "i in K..L: load[i] >= q[i]",
      "i in K..L: j in K..L where j != i: load[i] - load[j] + Q * x[i][j] <= Q - q[j]",
    ),
  ],
};

const times = (...constraints: string[]): Statement => ({
  variables: [["time", "H"]],
  constraints: ["i in 0..L: time[i] >= opens[i] and time[i] <= closes[i]", ...constraints],
});
export const TIMES = times("i in 0..L: next[i] >= K -> time[next[i]] >= time[i] + d[i][next[i]]");

/** Each has the same least cost. */
export const WINDOW_FORMS: Record<string, Statement[]> = {
  inequalities: [CIRCUIT, LOADS, TIMES],
  "max with the window's opening": [
    ROUTES,
    LOADS,
    times("i in 0..L: next[i] >= K -> time[next[i]] == max(opens[next[i]], time[i] + d[i][next[i]])"),
  ],
  predecessors: [
    CIRCUIT,
    loads(EMPTY, "i in K..L: load[i] == load[next[i]] + q[i]"),
    times("i in K..L: time[i] == max(opens[i], time[next[i]] + d[next[i]][i])"),
  ],
  "arrival and start of service": [
    CIRCUIT,
    LOADS,
    { variables: [["arrival", "H"]] },
    times("i in 0..L: time[i] >= arrival[i]", "i in 0..L: next[i] >= K -> arrival[next[i]] == time[i] + d[i][next[i]]"),
  ],
  "a large constant for each arc": [
    CIRCUIT,
    LOADS,
    times("i in 0..L: j in K..L: time[j] >= time[i] + d[i][j] - 2 * H * (1 - (next[i] == j))"),
  ],
};
