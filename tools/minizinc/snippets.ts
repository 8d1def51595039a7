/** The variables that every snippet may use. Their index sets do not start at 1, which the solver library must allow for. */
export const SNIPPET_PRELUDE = `include "globals.mzn";
array[2..5] of var 1..5: x;
var -1..3: y;
var bool: b;`;

/** A use of each predicate in the solver library, edge cases included. Each is compared with Gecode on all its solutions. */
export const SNIPPETS: Readonly<Record<string, string>> = {
  alldifferent: "constraint alldifferent([x[2] + 1, x[3], x[4] - 2, 3, y]) /\\ (b <-> alldifferent(x));",
  alldifferent_except: `constraint alldifferent_except(x, {1, 2}) /\\ alldifferent_except_0([y, x[2] - 1, x[3] - 1]);
    constraint alldifferent_except_0([100 * y, 100 * (x[4] - 1)]);`,
  circuit: "constraint circuit(x);",
  "circuit of one node": "constraint circuit([y]);",
  subcircuit: "constraint subcircuit(x);",
  bin_packing:
    "constraint bin_packing(4, x, array1d(2..5, [2, 3, 0, 2])) /\\ bin_packing_capa(array1d(0..2, [3, 0, 5]), [y, x[2] - 1], [3, 2]);",
  bin_packing_load: "constraint bin_packing_load(array1d(2..4, [y, 3, x[5]]), [x[2], x[3], x[4], 3], [1, 2, 3, 1]);",
  "optional tasks": `array[2..4] of var opt 1..3: s;
    constraint disjunctive(s, array1d(2..4, [2, y, 1])) /\\ cumulative(s, array1d(2..4, [3, 1, 2]), array1d(2..4, [1, x[2], 2]), 3);
    constraint x[3] = 1 /\\ x[4] = 1 /\\ x[5] = 1;`,
  "strict optional tasks":
    "array[1..3] of var opt 1..3: s; constraint disjunctive_strict(s, [2, y, 0]) /\\ sum(x) = 4;",
  "empty arrays of sets and floats": `array[1..0] of var set of 1..3: s; array[1..0] of var float: f;
    array[1..2] of var set of 1..3: t; constraint t[1] = {} /\\ t[2] = {1, 3} /\\ sum(x) = 5;`,
  inverse: "array[0..3] of var 0..9: g; constraint inverse(array1d(2..5, [v - 1 | v in x]), g);",
  cumulative: "constraint cumulative(array1d(x), [2, max(y, 0), 1, 3], [1, 3, 2 * b, 1], y + 1);",
  disjunctive: "constraint disjunctive(array1d(x), [2, y, 0, 1]);",
  disjunctive_strict: "constraint disjunctive_strict(array1d(x), [2, y, 0, 1]);",
  diffn: `constraint diffn([x[2], x[3], 2], [x[4], x[5], 1], [2, y, 1], [3, 2, 2 * b]);
    constraint diffn([x[2], x[4], x[5]], [1, 2, x[3]], [1, 2, abs(y)], [2, 1 + b, 3]);`,
  table: `constraint table([x[2], y, x[2]], [|1, 0, 1 | 2, 3, 4 | 5, -1, 5 | 9, 0, 9|]);
    constraint table([b, x[3] > 2], [|true, false | false, true|]);
    constraint x[4] = 1 <-> table([x[5], y], [|1, 0 | 2, 2|]);`,
  global_cardinality: `constraint global_cardinality(x, [1, 2, 7], [y, 1, 0]);
    constraint global_cardinality(x, [3, 4], [0, 1], [1, 3]) /\\ global_cardinality(x, [5], [0]);`,
  global_cardinality_closed: "constraint global_cardinality_closed(x, [4, 1, 2], [y, 1 + b, x[2]]);",
  sliding_sum: "constraint sliding_sum(4, 7, 2, x) /\\ sliding_sum(9, 9, 5, x) /\\ sliding_sum(1, 2, 1, [y]);",
  count: "constraint count(x, 1, 1) /\\ count_leq(x, 2, 1) /\\ count_geq(x, 3, 1) /\\ (b -> count(x, 4) >= 2);",
  regular: `constraint regular(x, 3, 3, [|2, 1, 0 | 3, 0, 1 | 0, 3, 2|], 1, {1, 3});
    constraint regular([y, x[2] - 1], 2, 0..1, array2d(1..2, 0..1, [1, 2, 2, 0]), 1, {2});`,
  "if-then-else": `constraint y = if x[2] > 3 then x[3] elseif b then 0 elseif x[4] = 2 then -1 else 6 div (x[5] - 1) endif;
    constraint x[3] != if b then 2 else 4 endif;`,
  "min, max and clauses": "constraint max(x) - min(x) = y /\\ (b <-> (x[2] = 1 \\/ not (x[3] > 1) \\/ y = 2));",
  "partial functions": "constraint b <-> (x[y + 1] div y = x[2] mod (y - 2) \\/ pow(y, 2) = x[3]);",
  sets: "var set of 1..3: s; constraint card(s) = y /\\ x[2] in s /\\ (b <-> s subset {x[3], 2}) /\\ x[4] = x[5];",
  "option types":
    "var opt 1..3: o; constraint occurs(o) = b /\\ o < x[2] /\\ sum(i in 2..5 where x[i] > 2)(x[i]) = y + 3;",
};

/** A use of each constraint in puzzled.mzn, and the same for Gecode in standard MiniZinc. */
export const OWN_SNIPPETS: Readonly<Record<string, readonly [ours: string, standard: string]>> = {
  routes: [
    "constraint routes(x, 2);",
    `constraint alldifferent(x) /\\ forall(i in 2..5)(x[i] > 1 /\\ x[x[x[x[x[x[i]]]]]] = i);
    constraint forall(i in 2..5)(sum(d in 2..3)(i = d \\/ x[i] = d \\/ x[x[i]] = d) = 1);`,
  ],
  "routes with optional visits": [
    "constraint routes(x, 1, true);",
    "constraint subcircuit(x) /\\ (x[2] = 2 -> forall(i in 2..5)(x[i] = i));",
  ],
  disjunctive_setup: [
    `var opt 1..6: s; constraint x[4] = 1 /\\ x[5] = 1;
    constraint disjunctive_setup([x[2], x[3], s], [1, y, 2], [4, 3, 4], array2d(3..4, 3..4, [9, 0, 2, 1]));`,
    `var opt 1..6: s; constraint x[4] = 1 /\\ x[5] = 1 /\\ y >= 0;
    constraint y = 0 \\/ x[2] + 3 <= x[3] \\/ x[3] + y <= x[2];
    constraint absent(s) \\/ x[2] + 2 <= deopt(s) \\/ deopt(s) + 3 <= x[2];
    constraint absent(s) \\/ y = 0 \\/ x[3] + y <= deopt(s) \\/ deopt(s) + 4 <= x[3];`,
  ],
};
