// Seeded routing and scheduling instances, each with its model in JSON.
import { Random } from "@puzzled/runtime";

export interface Instance {
  readonly title: string;
  /** What the peers read. */
  readonly data: object;
  readonly model: object;
}

export interface RoutingChoice {
  readonly customers: number;
  readonly seed: number;
  readonly windows?: boolean;
  /** Customers lie round a few centres, with the depot in a corner, and the model is stated by predecessors. */
  readonly clustered?: boolean;
}

const CAPACITY = 100;
const HORIZON = 5000;
const SERVICE = 50;

function list<T>(length: number, make: (index: number) => T): T[] {
  return Array.from({ length }, (_, index) => make(index));
}

function constantsOf(arrays: Record<string, unknown>): object[] {
  return Object.entries(arrays).map(([name, values]) => ({ name, values }));
}

/** The textbook model: one circuit through the customers and a copy of the depot for each vehicle. */
export function routing({ customers, seed, windows = false, clustered = false }: RoutingChoice): Instance {
  const random = new Random(seed);
  const centres = list(5, () => [100 + random.below(800), 100 + random.below(800)]);
  const sites = list(customers, (i) =>
    clustered
      ? centres[i % centres.length].map((c) => c - 100 + random.below(200))
      : [random.below(1000), random.below(1000)],
  );
  const demands = list(customers, () => 1 + random.below(25));
  const vehicles = Math.ceil(demands.reduce((sum, q) => sum + q) / CAPACITY) + (windows ? 3 : 1);
  const points = [...list(vehicles, () => (clustered ? [0, 0] : [500, 500])), ...sites];
  const size = points.length;
  const d = points.map(([x, y]) => points.map(([u, v]) => Math.round(Math.hypot(x - u, y - v))));
  const q = [...list(vehicles, () => 0), ...demands];
  const service = list(size, (i) => (i < vehicles ? 0 : SERVICE));
  const opens = list(size, (i) => (i < vehicles ? 0 : d[0][i] + random.below(HORIZON - 2 * d[0][i] - 700)));
  const closes = list(size, (i) => (i < vehicles ? HORIZON : opens[i] + 200 + random.below(400)));

  const [all, depots, visits] = [`i in 0..${size - 1}`, `i in 0..${vehicles - 1}`, `i in ${vehicles}..${size - 1}`];
  const rule = (loop: string, expression: string): object => ({ forEach: [loop], expression });
  const array = (name: string, max: number): object => ({ name, shape: [size], min: 0, max });
  const link = clustered ? "previous" : "next";
  const loadRule = clustered
    ? rule(visits, "load[i] >= load[previous[i]] + q[i]")
    : rule(all, `next[i] >= ${vehicles} -> load[next[i]] == load[i] + q[next[i]]`);
  const timeRule = clustered
    ? rule(visits, "time[i] == max(opens[i], time[previous[i]] + service[previous[i]] + d[previous[i]][i])")
    : rule(all, `next[i] >= ${vehicles} -> time[next[i]] >= time[i] + service[i] + d[i][next[i]]`);
  // Every window closes early enough for the way back to the depot.
  const windowRule = rule(all, "time[i] >= opens[i] and time[i] <= closes[i]");
  return {
    title: `${customers} customers${clustered ? " in clusters" : ""}${windows ? ", time windows" : ""}`,
    data: { vehicles, capacity: CAPACITY, d, q, ...(windows && { service, opens, closes }) },
    model: {
      constants: constantsOf({ d, q, service, opens, closes }),
      variables: [array(link, size - 1), array("load", CAPACITY), ...(windows ? [array("time", HORIZON)] : [])],
      constraints: [
        { circuit: { variables: [link] } },
        rule(depots, "load[i] == 0"),
        loadRule,
        ...(windows ? [timeRule, windowRule] : []),
      ],
      minimize: `sum(d[i][${link}[i]] for ${all})`,
    },
  };
}

/** Each job visits every machine once, in a random order and for 1 to 99 units. With `pairs`, machines are either-or rules. */
export function jobShop(
  jobs: number,
  machines: number,
  seed: number,
  pairs = false,
): Instance & { readonly load: number } {
  const random = new Random(seed);
  const on = list(jobs, () => {
    const left = list(machines, (machine) => machine);
    return list(machines, () => left.splice(random.below(left.length), 1)[0]);
  });
  const takes = list(jobs, () => list(machines, () => 1 + random.below(99)));
  const step = list(machines, (machine) => on.map((route) => route.indexOf(machine)));
  const loads = step.map((steps) => steps.reduce((sum, k, job) => sum + takes[job][k], 0));
  const [eachJob, eachMachine] = [`j in 0..${jobs - 1}`, `m in 0..${machines - 1}`];
  const precedes = (a: string, b: string): string =>
    `start[${a}][step[m][${a}]] + takes[${a}][step[m][${a}]] <= start[${b}][step[m][${b}]]`;
  const machineRule = pairs
    ? { forEach: [eachMachine, eachJob, "i in 0..j - 1"], expression: `${precedes("i", "j")} or ${precedes("j", "i")}` }
    : {
        forEach: [eachMachine],
        disjunctive: {
          starts: [`start[j][step[m][j]] for ${eachJob}`],
          durations: [`takes[j][step[m][j]] for ${eachJob}`],
        },
      };
  return {
    title: `${jobs}×${machines}${pairs ? ", either-or rules" : ""}`,
    load: Math.max(...loads),
    data: { on, takes },
    model: {
      constants: constantsOf({ takes, step }),
      variables: [{ name: "start", shape: [jobs, machines], min: 0, max: loads.reduce((sum, load) => sum + load) }],
      constraints: [
        {
          forEach: [eachJob, `k in 1..${machines - 1}`],
          expression: "start[j][k - 1] + takes[j][k - 1] <= start[j][k]",
        },
        machineRule,
      ],
      minimize: `max(start[j][${machines - 1}] + takes[j][${machines - 1}] for ${eachJob})`,
    },
  };
}
