/** Each predicate's meaning, written straight from the FlatZinc specification and apart from the translation. */

/**
 * `shape` has a letter for each argument: `i` an integer, `b` a Boolean, `c` a constant and `s` a set, which `holds` gets
 * as a list. Capitals are arrays, all of one length.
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

const GLOBALS = [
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

function withFlag(
  base: Specification,
  suffix: string,
  agree: (flag: boolean, holds: boolean) => boolean,
): Specification {
  return rule(base.name + suffix, `${base.shape}b`, (...args) => agree(args.at(-1) === 1, base.holds(...args)));
}

export const SPECIFICATIONS: readonly Specification[] = [
  ...[...RELATIONS, ...CONNECTIVES].flatMap((base) => [
    base,
    withFlag(base, "_reif", (flag, holds) => flag === holds),
    withFlag(base, "_imp", (flag, holds) => !flag || holds),
  ]),
  ...CONNECTIVES.map((base) => withFlag(base, "", (flag, holds) => flag === holds)),
  ...GLOBALS,
];
