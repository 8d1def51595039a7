/** Chooses the statements that become definitions of derived variables. */
import type { Work } from "@puzzled/runtime";
import type { MemoryAccount } from "../../../engine/spec/memory-account.js";
import { COST } from "../costs.js";
import type { Linear } from "../predicates/meaning.js";
import { type Term, Variable } from "../program.js";
import type { Aliases } from "./aliases.js";
import { acyclicOrder, nodesOnCycles } from "./dependencies.js";
import { type Statement, variablesOfCall } from "./statement.js";

/**
 * The statement that defines each derived root, ordered so that each reads only free roots and earlier ones.
 * Statements with a `defines_var` annotation are taken first. MiniZinc leaves that off `constraint cost = sum(...)`, so any
 * other equation may then define its result or its widest term. A variable in a global constraint is exempt from this
 * second step, because local search does better moving it directly.
 */
export function* chooseDefinitions(
  statements: readonly Statement[],
  objective: Term | undefined,
  aliases: Aliases,
  memory: MemoryAccount,
): Work<Map<number, Statement>> {
  const chosen = new Map<number, Statement>();
  const reserved = new Set<number>();
  const isOpen = (term: Term | undefined): term is Variable =>
    term instanceof Variable &&
    aliases.offsetOf(term) === 0 &&
    aliases.valueOf(term) === undefined &&
    !chosen.has(aliases.rootOf(term)) &&
    !reserved.has(aliases.rootOf(term));
  const choose = (statement: Statement, result: Term | undefined): boolean => {
    if (!isOpen(result) || !canDefine(statement, result)) return false;
    chosen.set(aliases.rootOf(result), statement);
    return true;
  };

  const rest: Statement[] = [];
  yield* memory.each(statements, 0, (statement) => {
    if (!choose(statement, statement.call.defines)) rest.push(statement);
  });
  const annotated = chosen.size;
  yield* memory.each(rest, 0, ({ call, meaning }) => {
    if (meaning.form === "global") for (const each of variablesOfCall(call)) reserved.add(aliases.rootOf(each));
  });
  yield* memory.each(rest, COST.term, (statement) => {
    const { meaning } = statement;
    if (meaning.form === "computation") choose(statement, meaning.result);
    else if (meaning.form === "linear" && meaning.relation === "eq") {
      if (!choose(statement, objective)) choose(statement, widestTerm(meaning, aliases));
    }
  });

  const inputsOf = (root: number): number[] | undefined => {
    const statement = chosen.get(root);
    if (statement === undefined) return undefined;
    memory.charge(COST.pass);
    const inputs = variablesOfCall(statement.call).map((each) => aliases.rootOf(each));
    inputs.splice(inputs.indexOf(root), 1);
    return inputs;
  };
  // Where definitions form a cycle, those without `defines_var` are dropped first.
  const guesses = [...chosen.keys()].slice(annotated);
  for (const root of yield* nodesOnCycles(guesses, inputsOf, aliases.variables.length, memory)) chosen.delete(root);
  const order = yield* acyclicOrder([...chosen.keys()], inputsOf, aliases.variables.length, memory);
  const ordered = new Map<number, Statement>();
  yield* memory.each(order, 0, (root) => ordered.set(root, chosen.get(root) as Statement));
  return ordered;
}

function canDefine({ meaning }: Statement, result: Variable): boolean {
  if (meaning.form === "computation") return meaning.result === result;
  if (meaning.form !== "linear" || meaning.relation !== "eq") return false;
  return Math.abs(meaning.coefficients[meaning.terms.indexOf(result)]) === 1;
}

/** The term that spans more than any other, if there is one: most likely, the total of the rest. */
function widestTerm({ coefficients, terms }: Linear, aliases: Aliases): Term | undefined {
  let widest: Term | undefined;
  let most = 0;
  terms.forEach((term, i) => {
    if (typeof term === "number") return;
    const { min, max } = aliases.domainOf(aliases.rootOf(term));
    const span = Math.abs(coefficients[i]) * (max - min);
    if (span >= most) widest = span > most ? term : undefined;
    most = Math.max(most, span);
  });
  return widest;
}
