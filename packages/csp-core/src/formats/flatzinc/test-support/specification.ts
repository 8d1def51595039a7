/** Each predicate's meaning, written straight from the FlatZinc specification and apart from the translation. */

/**
 * `shape` has a letter for each argument: `i` an integer, `b` a Boolean, `c` a constant and `s` a set, which `holds` gets
 * as a list. `n` is a constant in 0..3, `z` one in 0..1, `m` a 2×2 matrix and `t` an automaton's transitions. Capitals are
 * arrays, all of one length.
 */
export interface Specification {
  readonly name: string;
  readonly shape: string;
  holds(...args: never[]): boolean;
}

type List = number[];

const dot = (a: List, b: List): number => a.reduce((total, value, i) => total + value * b[i], 0);
const countOf = (list: List, value: number): number => list.filter((each) => each === value).length;

function pow(x: number, y: number): number {
  return y >= 0 ? x ** y : Math.trunc(1 / x ** -y);
}

function rule(name: string, shape: string, holds: Specification["holds"]): Specification {
  return { name, shape, holds };
}

const RELATIONS = [
  rule("int_eq", "ii", (a: number, b: number) => a === b),
  rule("int_ne", "ii", (a: number, b: number) => a !== b),
  rule("int_le", "ii", (a: number, b: number) => a <= b),
  rule("int_lt", "ii", (a: number, b: number) => a < b),
  rule("int_ge", "ii", (a: number, b: number) => a >= b),
  rule("int_gt", "ii", (a: number, b: number) => a > b),
  rule("int_lin_eq", "CIc", (as: List, bs: List, c: number) => dot(as, bs) === c),
  rule("int_lin_ne", "CIc", (as: List, bs: List, c: number) => dot(as, bs) !== c),
  rule("int_lin_le", "CIc", (as: List, bs: List, c: number) => dot(as, bs) <= c),
  rule("int_plus", "iii", (a: number, b: number, c: number) => a + b === c),
  rule("int_times", "iii", (a: number, b: number, c: number) => a * b === c),
  rule("int_div", "iii", (a: number, b: number, c: number) => Math.trunc(a / b) === c),
  rule("int_mod", "iii", (a: number, b: number, c: number) => a - b * Math.trunc(a / b) === c),
  rule("int_pow", "iii", (x: number, y: number, z: number) => pow(x, y) === z),
  rule("int_pow_fixed", "ici", (x: number, y: number, z: number) => pow(x, y) === z),
  rule("int_abs", "ii", (a: number, b: number) => Math.abs(a) === b),
  rule("int_min", "iii", (a: number, b: number, c: number) => Math.min(a, b) === c),
  rule("int_max", "iii", (a: number, b: number, c: number) => Math.max(a, b) === c),
  rule("array_int_minimum", "iI", (m: number, x: List) => Math.min(...x) === m),
  rule("array_int_maximum", "iI", (m: number, x: List) => Math.max(...x) === m),
  rule("array_int_element", "iCi", (b: number, as: List, c: number) => as[b - 1] === c),
  rule("array_var_int_element", "iIi", (b: number, as: List, c: number) => as[b - 1] === c),
  rule("array_bool_element", "iBb", (b: number, as: List, c: number) => as[b - 1] === c),
  rule("array_var_bool_element", "iBb", (b: number, as: List, c: number) => as[b - 1] === c),
  rule("set_in", "is", (x: number, s: List) => s.includes(x)),
  rule("bool2int", "bi", (a: number, b: number) => a === b),
  rule("bool_eq", "bb", (a: number, b: number) => a === b),
  rule("bool_ne", "bb", (a: number, b: number) => a !== b),
  rule("bool_not", "bb", (a: number, b: number) => a !== b),
  rule("bool_le", "bb", (a: number, b: number) => a <= b),
  rule("bool_lt", "bb", (a: number, b: number) => a < b),
  rule("bool_lin_eq", "CBi", (as: List, bs: List, c: number) => dot(as, bs) === c),
  rule("bool_lin_ne", "CBc", (as: List, bs: List, c: number) => dot(as, bs) !== c),
  rule("bool_lin_le", "CBc", (as: List, bs: List, c: number) => dot(as, bs) <= c),
  rule("bool_clause", "BB", (as: List, bs: List) => as.includes(1) || bs.includes(0)),
  rule("puzzled_if", "biii", (c: number, a: number, b: number, y: number) => y === (c ? a : b)),
];

const CONNECTIVES = [
  rule("bool_and", "bb", (a: number, b: number) => a + b === 2),
  rule("bool_or", "bb", (a: number, b: number) => a + b > 0),
  rule("bool_xor", "bb", (a: number, b: number) => a + b === 1),
  rule("array_bool_and", "B", (as: List) => !as.includes(0)),
  rule("array_bool_or", "B", (as: List) => as.includes(1)),
  rule("array_bool_xor", "B", (as: List) => countOf(as, 1) % 2 === 1),
];

function fitsUnder(starts: List, durations: List, demands: List, capacity: number): boolean {
  const loadAt = (time: number): number =>
    dot(
      demands,
      starts.map((start, i) => Number(start <= time && time < start + durations[i])),
    );
  return Math.min(capacity, ...durations, ...demands) >= 0 && starts.every((start) => loadAt(start) <= capacity);
}

function isCircuit(next: List, first: number): boolean {
  const seen = new Set<number>();
  let node = 0;
  for (; node in next && !seen.has(node); node = next[node] - first) seen.add(node);
  return node === 0 && seen.size === next.length;
}

/** The cycles of a list of successors, or undefined if it is no permutation. */
function cyclesOf(x: List, first: number): List[] | undefined {
  const next = x.map((value) => value - first);
  if (!next.every((_, node) => next.includes(node))) return undefined;
  const cycleFrom = (start: number, node = start): List => [
    node,
    ...(next[node] === start ? [] : cycleFrom(start, next[node])),
  ];
  return next.map((_, node) => cycleFrom(node)).filter((cycle) => cycle[0] === Math.min(...cycle));
}

const loadOf = (bins: List, sizes: List, bin: number): number =>
  dot(
    bins.map((each) => Number(each === bin)),
    sizes,
  );

const GLOBALS = [
  rule(
    "puzzled_subcircuit",
    "Iz",
    (x: List, first: number) => (cyclesOf(x, first)?.filter(({ length }) => length > 1).length ?? 2) <= 1,
  ),
  rule(
    "puzzled_routes",
    "Izzz",
    (x: List, first: number, depots: number, optional: number) =>
      cyclesOf(x, first)?.every(
        (cycle) => (optional === 1 && cycle.length === 1) || cycle.filter((node) => node < depots).length === 1,
      ) === true,
  ),
  rule("puzzled_regular", "Itns", (x: List, rows: List, start: number, accepting: List) => {
    const step = (state: number, value: number): number =>
      rows.find((_, i) => i % 3 === 2 && rows[i - 2] === state && rows[i - 1] === value) ?? NaN;
    return accepting.some((state) => state === x.reduce(step, start));
  }),
  rule(
    "puzzled_bin_packing",
    "IzNI",
    (bins: List, first: number, sizes: List, capacities: List) =>
      bins.every((bin) => bin - first in capacities) &&
      capacities.every((capacity, bin) => loadOf(bins, sizes, first + bin) <= capacity),
  ),
  rule(
    "puzzled_bin_load",
    "INci",
    (bins: List, sizes: List, bin: number, load: number) => loadOf(bins, sizes, bin) === load,
  ),
  rule("puzzled_tasks", "IIBZm", (s: List, d: List, present: List, family: List, setup: List) => {
    const running = [...s.keys()].filter((i) => present[i] * d[i] > 0);
    const precedes = (i: number, j: number): boolean => s[i] + d[i] + setup[2 * family[i] + family[j]] <= s[j];
    return (
      d.every((each) => each >= 0) &&
      running.every((i) => running.every((j) => i === j || precedes(i, j) || precedes(j, i)))
    );
  }),
  rule("fzn_all_different_int", "I", (x: List) => new Set(x).size === x.length),
  rule("fzn_global_cardinality_low_up", "ICCC", (x: List, cover: List, least: List, most: List) =>
    cover.every((value, i) => least[i] <= countOf(x, value) && countOf(x, value) <= most[i]),
  ),
  rule(
    "puzzled_count",
    "Iccc",
    (x: List, value: number, least: number, most: number) => least <= countOf(x, value) && countOf(x, value) <= most,
  ),
  rule("puzzled_table", "IC", (x: List, row: List) => x.every((value, i) => value === row[i])),
  rule("puzzled_circuit", "Ic", isCircuit),
  rule("puzzled_inverse", "IcIc", (f: List, fFirst: number, g: List, gFirst: number) =>
    f.every((value, i) => g[value - gFirst] === i + fFirst),
  ),
  rule("fzn_cumulative", "IIIi", fitsUnder),
  rule("fzn_disjunctive", "II", (starts: List, durations: List) =>
    fitsUnder(
      starts,
      durations,
      starts.map(() => 1),
      1,
    ),
  ),
];

function withBoolean(
  base: Specification,
  suffix: string,
  agree: (flag: boolean, holds: boolean) => boolean,
): Specification {
  return rule(base.name + suffix, `${base.shape}b`, (...args) => agree(args.at(-1) === 1, base.holds(...args)));
}

export const SPECIFICATIONS: readonly Specification[] = [
  ...[...RELATIONS, ...CONNECTIVES].flatMap((base) => [
    base,
    withBoolean(base, "_reif", (flag, holds) => flag === holds),
    withBoolean(base, "_imp", (flag, holds) => !flag || holds),
  ]),
  ...CONNECTIVES.map((base) => withBoolean(base, "", (flag, holds) => flag === holds)),
  ...GLOBALS,
];
