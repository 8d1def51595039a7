/** Seeded models of many kinds, stated as users would state them. */
import { Random } from "@puzzled/runtime";
import { ModelAssembler } from "../../model/assemble.js";
import { binary, constant, sum, variable } from "../../model/expressions.js";
import type { Expression, Model, Relation } from "../../model/types.js";

export function range(count: number, first = 0, stride = 1): Int32Array {
  return new Int32Array(count).map((_, i) => first + i * stride);
}

function list<T>(length: number, make: (index: number) => T): T[] {
  return Array.from({ length }, (_, index) => make(index));
}

class Game extends ModelAssembler {
  array(count: number, min: number, max: number): Int32Array {
    return range(count, this.addVariables(count, { min, max }));
  }

  distinct(variables: Int32Array, offsets?: Int32Array): void {
    this.add({ kind: "allDifferent", variables, offsets });
  }

  linear(
    variables: ArrayLike<number>,
    weights: ArrayLike<number> | undefined,
    relation: Relation,
    total: number,
  ): void {
    const coefficients = weights ? Float64Array.from(weights) : new Float64Array(variables.length).fill(1);
    this.add({ kind: "linear", variables: Int32Array.from(variables), coefficients, relation, constant: total });
  }

  holds(expression: Expression, weight = 0): void {
    this.add({ kind: "expression", expression }, { weight });
  }
}

const is = (id: number, value: number): Expression => binary("eq", variable(id), constant(value));

/** The diagonals are offsets, or variables that are derived or tied to the columns by equations. */
export function queens(size: number, diagonals: "offsets" | "derived" | "equations" = "offsets"): Model {
  const game = new Game();
  const columns = game.array(size, 0, size - 1);
  game.distinct(columns);
  for (const sign of [1, -1]) {
    const tie = (row: number): number => {
      const [diagonal] = game.array(1, -size, 2 * size);
      game.linear([row, diagonal], [1, -1], "eq", -sign * row);
      return diagonal;
    };
    const derive = (row: number): number => game.derive(sum([variable(row)], [1], sign * row));
    if (diagonals === "offsets") game.distinct(columns, range(size, 0, sign));
    else game.distinct(columns.map(diagonals === "derived" ? derive : tie));
  }
  return game.build();
}

export function magicSquare(size: number): Model {
  const game = new Game();
  game.distinct(game.array(size * size, 1, size * size));
  const lines = [range(size, 0, size + 1), range(size, size - 1, size - 1)];
  for (let i = 0; i < size; i++) lines.push(range(size, i * size), range(size, i, size));
  for (const line of lines) game.linear(line, undefined, "eq", (size * (size * size + 1)) / 2);
  return game.build();
}

/** A Latin square of side `box²` with a share of its cells given. With `boxes` it is a sudoku. */
export function latinSquare(box: number, given: number, boxes: boolean, seed = 1): Model {
  const size = box * box;
  const random = new Random(seed);
  const game = new Game();
  game.array(size * size, 0, size - 1);
  for (let cell = 0; cell < size * size; cell++) {
    const row = Math.floor(cell / size);
    if (random.fraction() < given) game.fix(cell, (box * row + Math.floor(row / box) + cell) % size);
  }
  for (let i = 0; i < size; i++) {
    const corner = Math.floor(i / box) * box * size + (i % box) * box;
    if (boxes) game.distinct(range(size).map((j) => corner + Math.floor(j / box) * size + (j % box)));
  }
  for (let i = 0; i < size; i++) for (const line of [range(size, i * size), range(size, i, size)]) game.distinct(line);
  return game.build();
}

/** Edges at random, but none inside any of `classes` hidden classes. */
export function plantedGraph(size: number, classes: number, density: number, seed = 1): Int32Array {
  const random = new Random(seed);
  const pairs: number[] = [];
  for (let a = 0; a < size; a++)
    for (let b = 0; b < a; b++) if ((a - b) % classes !== 0 && random.fraction() < density) pairs.push(a, b);
  return Int32Array.from(pairs);
}

export function coloring(size: number, pairs: Int32Array, colors: number, fewest = false): Model {
  const game = new Game();
  const operands = Array.from(game.array(size, 0, colors - 1), variable);
  game.add({ kind: "notEqual", pairs });
  if (fewest) game.optimize("minimize", variable(game.derive(sum([{ op: "max", operands }], [1], 1))));
  return game.build();
}

/** The shortest round trip through some points, stated by each point's successor or by the order of the visits. */
export function roundTrip(points: readonly (readonly [number, number])[], form: "successors" | "order"): Model {
  const size = points.length;
  const values = Int32Array.from(
    points.flatMap(([x, y]) => points.map(([u, v]) => Math.round(Math.hypot(x - u, y - v)))),
  );
  const game = new Game();
  const variables = game.array(size, 0, size - 1);
  if (form === "order") game.distinct(variables);
  else game.add({ kind: "circuit", variables, first: 0 });
  const arc = (i: number): Expression =>
    form === "order" ? sum([variable(i), variable((i + 1) % size)], [size, 1]) : sum([variable(i)], [1], i * size);
  game.optimize("minimize", sum(list(size, (i) => ({ op: "lookup", index: arc(i), first: 0, values }))));
  return game.build();
}

/** A knapsack whose worth is a free variable tied by an equation, with its best worth by dynamic programming. */
export function knapsack(size: number, seed = 1): { model: Model; best: number } {
  const random = new Random(seed);
  const weights = list(size, () => 1 + random.below(1000));
  const worths = weights.map((weight) => weight + random.below(200));
  const capacity = 200 * size;
  const game = new Game();
  const taken = game.array(size, 0, 1);
  const [total] = game.array(1, 0, 1200 * size);
  game.linear(taken, weights, "le", capacity);
  game.linear([...taken, total], [...worths, -1], "eq", 0);
  game.optimize("maximize", variable(total));
  const table = new Int32Array(capacity + 1);
  weights.forEach((weight, item) => {
    for (let room = capacity; room >= weight; room--)
      table[room] = Math.max(table[room], table[room - weight] + worths[item]);
  });
  return { model: game.build(), best: table[capacity] };
}

/** Nurses in multiples of 8 work one of three shifts or rest (0), with cover, rules on rest and soft wishes. */
export function roster(nurses: number, days: number, wishes: number, seed = 1): Model {
  const random = new Random(seed);
  const game = new Game();
  game.array(nurses * days, 0, 3);
  const count = (variables: Int32Array, values: number[], min: number, max: number): void =>
    game.add({ kind: "count", variables, values: Int32Array.from(values), min, max });
  for (let day = 0; day < days; day++) {
    for (const [shift, share] of [3, 2, 1].entries())
      count(range(nurses, day, days), [shift + 1], (share * nurses) / 8, nurses);
  }
  for (let first = 0; first < nurses * days; first += days) {
    count(range(days, first), [0], Math.floor(days / 4), days);
    count(range(days, first), [3], 0, Math.ceil(days / 7));
    for (let cell = first; cell + 5 < first + days; cell++) count(range(6, cell), [0], 1, 6);
    for (let cell = first; cell + 1 < first + days; cell++) {
      game.holds({ op: "or", operands: [is(cell + 1, 0), binary("le", variable(cell), variable(cell + 1))] });
    }
  }
  for (let wish = 0; wish < wishes; wish++)
    game.holds(is(random.below(nurses * days), random.below(4)), 1 + random.below(5));
  return game.build();
}

/**
 * Every class and every teacher has a lesson in each period, apart from a share that is dropped. Some periods are
 * forbidden.
 */
export function timetable(classes: number, periods: number, seed = 1): Model {
  const random = new Random(seed);
  const game = new Game();
  const lessons = game.array(classes * periods, 0, periods - 1);
  const byTeacher = list(classes, (): number[] => []);
  for (let period = 0; period < periods; period++) {
    random.shuffle(range(classes)).forEach((teacher, group) => {
      const lesson = lessons[group * periods + period];
      byTeacher[teacher].push(lesson);
      for (let other = 0; other < periods; other++) {
        if (other !== period && random.below(2) === 0) game.holds(binary("ne", variable(lesson), constant(other)));
      }
    });
  }
  for (let group = 0; group < classes; group++) game.distinct(range(periods, group * periods));
  for (const own of byTeacher) game.distinct(Int32Array.from(own));
  return game.build();
}

/** Jobs go to machines through flags of which one is set. Each machine has room for little more than its share. */
export function assignment(jobs: number, machines: number, seed = 1): Model {
  const random = new Random(seed);
  const game = new Game();
  const flags = game.array(jobs * machines, 0, 1);
  const sizes = list(flags.length, () => 5 + random.below(21));
  for (let job = 0; job < jobs; job++) game.linear(range(machines, job * machines), undefined, "eq", 1);
  for (let machine = 0; machine < machines; machine++) {
    const own = range(jobs, machine, machines);
    game.linear(
      own,
      Array.from(own, (flag) => sizes[flag]),
      "le",
      Math.floor((12 * jobs) / machines),
    );
  }
  game.optimize(
    "minimize",
    sum(
      Array.from(flags, variable),
      sizes.map((size) => 40 - size + random.below(11)),
    ),
  );
  return game.build();
}

/** Each job visits every machine once. The makespan is a free variable that is at least each job's end. */
export function jobShop(jobs: number, machines: number, seed = 1): Model {
  const random = new Random(seed);
  const game = new Game();
  const lengths = list(jobs * machines, () => 1 + random.below(20));
  const horizon = lengths.reduce((total, length) => total + length);
  game.array(lengths.length, 0, horizon);
  const [makespan] = game.array(1, 0, horizon);
  const byMachine = list(machines, (): number[] => []);
  for (let job = 0; job < jobs; job++) {
    random.shuffle(range(machines)).forEach((machine, step) => {
      const task = job * machines + step;
      byMachine[machine].push(task);
      game.linear([task, step + 1 < machines ? task + 1 : makespan], [1, -1], "le", -lengths[task]);
    });
  }
  for (const tasks of byMachine) {
    game.add({
      kind: "disjunctive",
      starts: Int32Array.from(tasks),
      durations: Int32Array.from(tasks, (task) => game.constant(lengths[task])),
    });
  }
  game.optimize("minimize", variable(makespan));
  return game.build();
}

/** Clauses of three literals, each true under a hidden assignment and under its opposite. */
export function clauses(size: number, count: number, seed = 1): Model {
  const random = new Random(seed);
  const game = new Game();
  const hidden = game.array(size, 0, 1).map(() => random.below(2));
  for (let left = count; left > 0; ) {
    const literals = list(3, () => [random.below(size), random.below(2)]);
    if (literals.filter(([flag, value]) => hidden[flag] === value).length % 3 === 0) continue;
    game.holds({ op: "or", operands: literals.map(([flag, value]) => is(flag, value)) });
    left--;
  }
  return game.build();
}

/** A permutation in which no two pairs at one distance differ by the same amount. */
export function costasArray(size: number): Model {
  const game = new Game();
  game.distinct(game.array(size, 0, size - 1));
  for (let gap = 1; gap < size - 1; gap++)
    game.distinct(range(size - gap).map((i) => game.derive(sum([variable(i + gap), variable(i)], [1, -1]))));
  return game.build();
}

/** A closed tour of a square board by knight's moves: a circuit with few arcs to choose from. */
export function sparseCircuit(side: number): Model {
  const game = new Game();
  const squares = range(side * side);
  const isLeap = (a: number, b: number): boolean =>
    Math.abs(((a % side) - (b % side)) * (Math.floor(a / side) - Math.floor(b / side))) === 2;
  for (const square of squares) game.addVariables(1, { values: squares.filter((other) => isLeap(square, other)) });
  game.add({ kind: "circuit", variables: squares, first: 0 });
  return game.build();
}
