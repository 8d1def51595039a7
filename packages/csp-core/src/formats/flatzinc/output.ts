/** FlatZinc's output protocol. */
import { evaluate } from "../../engine/model/evaluate.js";
import type { IntSet } from "./int-set.js";
import type { Translation } from "./translate/translate.js";

export const MARKERS = {
  solution: "----------\n",
  complete: "==========\n",
  unsatisfiable: "=====UNSATISFIABLE=====\n",
  unknown: "=====UNKNOWN=====\n",
} as const;

/** The output variables' values, and the line that ends a solution. */
export function formatSolution(outputs: Translation["outputs"], values: Int32Array): string {
  let text = "";
  for (const { name, isBoolean, indexSets, expressions } of outputs) {
    const numbers = expressions.map((expression) => evaluate(expression, values));
    const entries = (isBoolean ? numbers.map(Boolean) : numbers).join(", ");
    text +=
      indexSets === undefined
        ? `${name} = ${entries};\n`
        : `${name} = array${indexSets.length}d(${indexSets.map(formatRange).join(", ")}, [${entries}]);\n`;
  }
  return text + MARKERS.solution;
}

function formatRange(set: IntSet): string {
  return set.isEmpty ? "1..0" : `${set.min}..${set.max}`;
}

/** Leaves out those that are undefined. */
export function formatStatistics(statistics: Readonly<Record<string, number | undefined>>): string {
  const known = Object.entries(statistics).filter(([, value]) => value !== undefined);
  return `${known.map(([name, value]) => `%%%mzn-stat: ${name}=${value}\n`).join("")}%%%mzn-stat-end\n`;
}
