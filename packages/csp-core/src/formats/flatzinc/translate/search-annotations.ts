/** Turns the solve item's annotations into the model's branching, start, restarts and neighbourhood. As the specification allows, others are ignored. */
import type { ModelAssembler } from "../../../engine/model/assemble.js";
import { inDomain } from "../../../engine/model/domain.js";
import type { RestartPolicy, ValueOrder, VariableOrder } from "../../../engine/model/types.js";
import { splitOffset } from "../predicates/lowering.js";
import type { Operands } from "../predicates/meaning.js";
import { Annotation, isList, UnsupportedValue, type Value, Variable } from "../program.js";

/** An order that the complete search lacks maps to its nearest. */
const VARIABLE_ORDERS = new Map<string, VariableOrder>([
  ["input_order", "input"],
  ["first_fail", "firstFail"],
  ["most_constrained", "firstFail"],
  ["max_regret", "firstFail"],
  ["anti_first_fail", "antiFirstFail"],
  ["smallest", "smallest"],
  ["largest", "largest"],
]);

const VALUE_ORDERS = new Map<string, ValueOrder>([
  ["indomain_max", "max"],
  ["outdomain_min", "max"],
  ["indomain_median", "median"],
  ["indomain_middle", "median"],
  ["indomain_random", "random"],
  ["indomain_split", "split"],
  ["indomain_interval", "split"],
  ["indomain_reverse_split", "reverseSplit"],
]);

export function applyAnnotation(annotation: Value, assembler: ModelAssembler, operands: Operands): void {
  if (!(annotation instanceof Annotation)) return;
  const [first, second, third] = annotation.args;
  assembler.restarts = restartPolicyOf(annotation) ?? assembler.restarts;
  if (!isList(first)) return;
  switch (annotation.name) {
    case "seq_search":
    case "warm_start_array":
      for (const part of first) applyAnnotation(part, assembler, operands);
      break;
    case "int_search":
    case "bool_search":
      addBranching(first, nameOf(second), nameOf(third), assembler, operands);
      break;
    case "relax_and_reconstruct":
      if (typeof second === "number") {
        const variables = Int32Array.from(baseVariables(first, operands));
        assembler.relaxation = { variables, keptPercent: Math.max(0, Math.min(100, second)) };
      }
      if (isList(third)) addStart(first, third, assembler, operands);
      break;
    case "warm_start":
      if (isList(second)) addStart(first, second, assembler, operands);
      break;
  }
}

function restartPolicyOf({ name, args }: Annotation): RestartPolicy | undefined {
  const kind = name.replace(/^restart_/, "");
  const scale = args.at(-1);
  if (name === "restart_none") return { kind: "none" };
  if (kind === name || typeof scale !== "number") return undefined;
  if (kind === "constant" || kind === "linear" || kind === "luby") return { kind, scale };
  const base = args[0] instanceof UnsupportedValue ? args[0].value : args[0];
  return kind === "geometric" && typeof base === "number" ? { kind, scale, base: Math.max(1, base) } : undefined;
}

/** The model's variables behind the terms that are not constants. */
function baseVariables(terms: readonly Value[], operands: Operands): number[] {
  return terms.flatMap((term) => {
    const base = term instanceof Variable ? splitOffset(operands.at(term)).base : undefined;
    return base?.op === "variable" ? [base.variable] : [];
  });
}

function nameOf(value: Value | undefined): string {
  return value instanceof Annotation ? value.name : "";
}

function addBranching(
  terms: readonly Value[],
  select: string,
  choose: string,
  assembler: ModelAssembler,
  operands: Operands,
): void {
  const variableOrder = VARIABLE_ORDERS.get(select) ?? "weightedDegree";
  const comparesValues = variableOrder === "smallest" || variableOrder === "largest";
  const variables: number[] = [];
  for (const term of terms) {
    if (!(term instanceof Variable)) continue;
    const expression = operands.at(term);
    const { base } = splitOffset(expression);
    if (base.op === "variable") variables.push(comparesValues ? operands.variableFor(expression) : base.variable);
  }
  if (variables.length === 0) return;
  const valueOrder = VALUE_ORDERS.get(choose) ?? "min";
  assembler.branching.push({ variables: Int32Array.from(variables), variableOrder, valueOrder });
}

function addStart(
  terms: readonly Value[],
  values: readonly Value[],
  assembler: ModelAssembler,
  operands: Operands,
): void {
  terms.forEach((term, i) => {
    const value = values[i];
    if (!(term instanceof Variable) || typeof value !== "number") return;
    const { base, offset } = splitOffset(operands.at(term));
    if (base.op === "variable" && inDomain(assembler, base.variable, value - offset)) {
      assembler.startAt(base.variable, value - offset);
    }
  });
}
