/** Presolve: removes the statements that only restrict a domain or make two variables aliases, and records them in `Aliases`. */
import type { Work } from "@puzzled/runtime";
import type { MemoryAccount } from "../../../engine/spec/memory-account.js";
import { COST } from "../costs.js";
import { IntSet } from "../int-set.js";
import { isPlainDifference } from "../predicates/lowering.js";
import type { Computation, Linear, Meaning } from "../predicates/meaning.js";
import { UNBOUNDED, Variable } from "../program.js";
import type { Aliases } from "./aliases.js";
import type { Statement } from "./statement.js";

/** Returns the statements that are left. */
export function* simplify(
  statements: readonly Statement[],
  aliases: Aliases,
  memory: MemoryAccount,
): Work<Statement[]> {
  const unabsorbed: Statement[] = [];
  yield* memory.each(statements, COST.pass, (statement) => {
    if (!absorb(statement.meaning, aliases)) unabsorbed.push(statement);
  });
  // Equalities come first, so that by now a Boolean's whole class is known.
  const isBoolean = new Uint8Array(aliases.variables.length);
  yield* memory.each(aliases.variables, 0, (variable) => {
    if (variable.isBoolean) isBoolean[aliases.rootOf(variable)] = 1;
  });
  const rest: Statement[] = [];
  yield* memory.each(unabsorbed, 0, (statement) => {
    if (!absorbShift(statement, aliases, isBoolean)) rest.push(statement);
  });
  return rest;
}

function absorb(meaning: Meaning, aliases: Aliases): boolean {
  if (meaning.narrows) for (const [term, set] of meaning.narrows) aliases.narrow(term, set);
  if (meaning.form === "linear") return absorbBound(meaning, aliases) || absorbEquality(meaning, aliases);
  if (meaning.form === "computation") return absorbBitTest(meaning, aliases);
  if (meaning.form === "membership") aliases.narrow(meaning.term, meaning.set);
  return meaning.form === "membership";
}

/** `x ≤ c`, `x ≥ c` and `x = c`. */
function absorbBound({ coefficients, terms, relation, constant }: Linear, aliases: Aliases): boolean {
  if (relation === "ne" || terms.length > 2) return false;
  const position = terms.findIndex((term) => term instanceof Variable);
  const other = terms.length === 2 ? terms[1 - position] : 0;
  const sign = coefficients[position];
  if (Math.abs(sign) !== 1 || typeof other !== "number") return false;
  const known = other === 0 ? 0 : other * coefficients[1 - position];
  const bound = sign * (constant - known) + 0;
  if (!Number.isSafeInteger(known) || !Number.isSafeInteger(bound)) return false;
  const min = relation === "eq" || sign < 0 ? bound : -UNBOUNDED;
  const max = relation === "eq" || sign > 0 ? bound : UNBOUNDED;
  aliases.narrow(terms[position], IntSet.range(min, max));
  return true;
}

/** `x = y`, which includes `bool2int`. */
function absorbEquality(linear: Linear, aliases: Aliases): boolean {
  if (linear.relation !== "eq" || linear.constant !== 0 || !isPlainDifference(linear)) return false;
  const a = linear.terms[0];
  const b = linear.terms[1];
  if (!(a instanceof Variable && b instanceof Variable)) return false;
  if (a.index < b.index) aliases.merge(b, a, 0);
  else aliases.merge(a, b, 0);
  return true;
}

/**
 * `b ↔ x = 1`, or any other test that is true at 1 and false at 0, where x is 0 or 1. Then b and x are one variable, so
 * whatever defines b defines x, and local search need not guess it.
 */
function absorbBitTest({ reifies, result }: Computation, aliases: Aliases): boolean {
  if (reifies?.form !== "linear" || reifies.terms.length > 2 || !(result instanceof Variable)) return false;
  const { terms, coefficients, relation, constant } = reifies;
  const bit = typeof terms[0] === "number" ? terms[1] : terms[0];
  if (!(bit instanceof Variable) || (terms[0] instanceof Variable && terms[1] instanceof Variable)) return false;
  const { min, max } = aliases.domainOf(aliases.rootOf(bit));
  if (min !== 0 || max !== 1 || coefficients.some((each) => Math.abs(each) !== 1)) return false;
  const holdsAt = (value: number): boolean => {
    const total = terms.reduce<number>(
      (sum, term, i) => sum + coefficients[i] * (typeof term === "number" ? term : value),
      0,
    );
    return relation === "le" ? total <= constant : (total === constant) === (relation === "eq");
  };
  if (!holdsAt(1) || holdsAt(0)) return false;
  aliases.merge(bit, result, 0);
  return true;
}

/**
 * `x = y + c` as the definition of x. The search then sees only y, so `alldifferent(q[i] + i)` becomes an all-different
 * with offsets. A Boolean is never shifted, since a condition must be a plain variable.
 */
function absorbShift({ call, meaning }: Statement, aliases: Aliases, isBoolean: Uint8Array): boolean {
  const { defines } = call;
  if (defines === undefined || meaning.form !== "linear") return false;
  if (meaning.relation !== "eq" || !isPlainDifference(meaning)) return false;
  const position = meaning.terms.indexOf(defines);
  const base = meaning.terms[1 - position];
  if (position < 0 || !(base instanceof Variable)) return false;
  const root = aliases.rootOf(defines);
  if (isBoolean[root] === 1 || aliases.isWide(root) || aliases.isWide(aliases.rootOf(base))) return false;
  aliases.merge(defines, base, meaning.coefficients[position] * meaning.constant + 0);
  return true;
}
