import type { Random } from "@puzzled/runtime";
import type { Specification } from "./specification.js";

export interface RandomProgram {
  /** Every item but the solve item. The integers are x0, x1 and x2, and the Booleans b0, b1 and b2. */
  readonly items: string;
  /** Each solution by brute force, as the six values in that order. */
  readonly solutions: number[][];
}

/** An argument as it is written, and as it reads under an assignment. */
interface Argument {
  readonly text: string;
  value(assignment: number[]): number | number[];
}

const NAMES = ["x0", "x1", "x2", "b0", "b1", "b2"];
const INTEGERS = 3;

const shiftSpecification: Specification = {
  name: "int_lin_eq",
  shape: "DIc",
  holds: ([p, q]: number[], [a, b]: number[], c: number) => p * a + q * b === c,
};

/** A tiny program that calls each of the predicates once, with constants, repeats and `defines_var` strewn about. */
export function randomProgram(random: Random, predicates: readonly Specification[]): RandomProgram {
  const between = (min: number, max: number): number => min + random.below(max - min + 1);
  const someValues = (): number[] => [-3, -2, -1, 0, 1, 2, 3, 4].filter((value) => value === 1 || random.below(3) > 0);
  const domains = NAMES.map((_, i) => (i < INTEGERS ? someValues() : [0, 1]));

  const argument = (letter: string, length: number): Argument => {
    if (letter === "s") return listOf(someValues());
    if (letter === "D") return arrayOf((random.below(2) ? [1, -1] : [-1, 1]).map(constantOf));
    if (letter === "n" || letter === "z") return constantOf(between(0, letter === "n" ? 3 : 1));
    if (letter === "m") return arrayOf([0, 1, 2, 3].map(() => constantOf(between(0, 2))));
    if (letter === "t") {
      const rows = [0, 1, 2, 3].flatMap((state) => someValues().map((value) => [state, value, between(0, 3)]));
      return arrayOf(rows.flat().map(constantOf));
    }
    if (letter < "a") return arrayOf(Array.from({ length }, () => argument(letter.toLowerCase(), 0)));
    if (letter === "c" || (letter === "i" && random.below(5) === 0)) return constantOf(between(-2, 3));
    const bit = random.below(2);
    if (letter === "b" && random.below(6) === 0) return { text: `${bit === 1}`, value: () => bit };
    const index = random.below(INTEGERS) + (letter === "b" ? INTEGERS : 0);
    return { text: NAMES[index], value: (assignment) => assignment[index] };
  };

  const calls = [...predicates, ...(random.below(3) === 0 ? [shiftSpecification] : [])].map(
    ({ name, shape, holds }) => {
      const length = shape.startsWith("D") ? 2 : between(1, 3);
      const args = [...shape].map((letter) => argument(letter, length));
      const written = args.map(({ text }) => text).join(", ");
      const used = written.match(/[xb]\d/g) ?? [];
      const defined = random.below(2) ? used.at(-1) : used[random.below(used.length + 1)];
      return {
        text: `constraint ${name}(${written})${defined ? ` :: defines_var(${defined})` : ""};`,
        holds: (assignment: number[]): boolean => holds(...(args.map(({ value }) => value(assignment)) as never[])),
      };
    },
  );

  const declarations = NAMES.map((name, i) => {
    if (i >= INTEGERS) return `var bool: ${name} :: output_var;`;
    const { text } = listOf(domains[i]);
    if (random.below(4) > 0) return `var ${text}: ${name} :: output_var;`;
    // Declared without bounds, and given them in a way that has to be worked out.
    const bounds = `constraint int_lin_le([2], [${name}], 9); constraint int_lin_le([-2], [${name}], 7);`;
    return `var int: ${name} :: output_var; ${bounds} constraint set_in_reif(${name}, ${text}, true);`;
  });
  const assignments = domains.reduce<number[][]>(
    (rows, domain) => rows.flatMap((row) => domain.map((v) => [...row, v])),
    [[]],
  );
  return {
    items: [...declarations, ...calls.map(({ text }) => text)].join("\n"),
    solutions: assignments.filter((assignment) => calls.every(({ holds }) => holds(assignment))),
  };
}

function constantOf(value: number): Argument {
  return { text: `${value}`, value: () => value };
}

function listOf(values: number[]): Argument {
  return { text: `{${values.join(", ")}}`, value: () => values };
}

function arrayOf(entries: Argument[]): Argument {
  return {
    text: `[${entries.map(({ text }) => text).join(", ")}]`,
    value: (assignment) => entries.flatMap(({ value }) => value(assignment)),
  };
}
