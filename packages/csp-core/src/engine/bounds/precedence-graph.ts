import type { Work, WorkMeter } from "@puzzled/runtime";
import { boundsOf } from "../model/bounds.js";
import { type LinearForm, linearFormOf } from "../model/linear-form.js";
import type { Expression, Model } from "../model/types.js";

/** For each variable, how early it can be, and how far before the makespan it must be (-Infinity if nothing says). */
export interface HeadsAndTails {
  readonly heads: Float64Array;
  readonly tails: Float64Array;
}

/** A longer inequality is not read as a precedence. */
const MAX_TERMS = 4;
/** Paths are lengthened for at most this many passes. Stopping early leaves heads and tails valid, but shorter. */
const MAX_PASSES = 100;

/** Reads a model's inequalities as precedences `before + gap ≤ after`, and finds the longest paths through them. */
export function* headsAndTails(
  model: Model,
  definitions: readonly (Expression | undefined)[],
  makespan: Expression,
  meter: WorkMeter,
): Work<HeadsAndTails> {
  const end = makespan.op === "variable" ? makespan.variable : model.variableCount;
  const edges: { before: number; gap: number; after: number }[] = [];
  /** Adds `form ≤ after`, once for each variable that the form adds. */
  const addEdges = ({ terms, constant }: LinearForm, after: number): void => {
    if (terms.length > MAX_TERMS) return;
    const least = terms.map(
      ({ coefficient, part }) => coefficient * boundsOf(part, model)[coefficient > 0 ? "min" : "max"],
    );
    terms.forEach(({ coefficient, part }, i) => {
      const gap = least.reduce((total, value, j) => total + (i === j ? 0 : value), constant);
      if (coefficient === 1 && part.op === "variable" && Math.abs(gap) < 2 ** 32)
        edges.push({ before: part.variable, gap, after });
    });
  };
  const addAtMostZero = (operands: readonly Expression[], coefficients: readonly number[], constant: number): void => {
    const form = linearFormOf({ op: "sum", operands, coefficients, constant }, 1, definitions);
    for (const term of form.terms.length <= MAX_TERMS ? form.terms : []) {
      if (term.coefficient === -1 && term.part.op === "variable")
        addEdges({ ...form, terms: form.terms.filter((other) => other !== term) }, term.part.variable);
    }
    meter.steps += 100 + 10 * form.terms.length;
  };
  for (const { variable, expression } of [...model.definitions, { variable: end, expression: makespan }]) {
    for (const operand of expression.op === "max" ? expression.operands : []) {
      addEdges(linearFormOf(operand, 1, definitions), variable);
      if (meter.spend(100)) yield;
    }
  }
  for (const rule of model.constraints) {
    if (rule.weight === 0 && rule.kind === "linear" && rule.variables.length <= MAX_TERMS) {
      const operands = Array.from(rule.variables, (variable): Expression => ({ op: "variable", variable }));
      for (const sign of { le: [1], ge: [-1], eq: [1, -1], ne: [] }[rule.relation])
        addAtMostZero(
          operands,
          Array.from(rule.coefficients, (value) => sign * value),
          -sign * rule.constant,
        );
    } else if (rule.weight === 0 && rule.kind === "expression") {
      const { expression } = rule;
      if (expression.op === "le" || expression.op === "lt")
        addAtMostZero([expression.left, expression.right], [1, -1], expression.op === "lt" ? 1 : 0);
    }
    if (meter.spend(5)) yield;
  }

  const heads = new Float64Array(model.variableCount + 1);
  heads.set(model.min);
  const tails = new Float64Array(model.variableCount + 1).fill(-Infinity);
  tails[end] = 0;
  for (let pass = 0, changed = true; changed && pass < MAX_PASSES; pass++) {
    changed = false;
    yield* meter.inRanges(edges.length, (from, to) => {
      for (let i = from; i < to; i++) {
        const forward = edges[i];
        const backward = edges[edges.length - 1 - i];
        const head = heads[forward.before] + forward.gap;
        const tail = tails[backward.after] + backward.gap;
        changed ||= head > heads[forward.after] || tail > tails[backward.before];
        heads[forward.after] = Math.max(heads[forward.after], head);
        tails[backward.before] = Math.max(tails[backward.before], tail);
      }
    });
  }
  return { heads, tails };
}
