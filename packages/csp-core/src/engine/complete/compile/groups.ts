import type { Branching, Model } from "../../model/types.js";
import type { Term } from "../kernel/term.js";
import { type Encoder, MAX_ENCODED_SPAN, SMALL_SPAN } from "./encoder.js";
import type { Expressions } from "./expressions.js";
import type { Sum } from "./sum.js";

/** A `Branching` over terms. */
export interface Group extends Omit<Branching, "variables"> {
  readonly terms: readonly Term[];
  /** Whether the model asked for this order. */
  readonly annotated: boolean;
  /** Whether decisions here tell solutions apart. Such groups come first. */
  readonly distinguishing: boolean;
}

/** The model's search annotations, then its free variables, then the rest. Those in `distinctOn` go before all others. */
export function groupsOf(
  model: Model,
  encoder: Encoder,
  expressions: Expressions,
  freeVariables: readonly number[],
  cost: Sum,
  distinctOn: Int32Array | undefined,
): Group[] {
  const costly = new Set(cost.views);
  const termOf = (variable: number): Term => {
    encoder.spend(10);
    return expressions.variable(variable);
  };
  const cheapSideFirst = (variable: number): Term => {
    const term = termOf(variable);
    return costly.has(term.view ^ 1) ? term.negated() : term;
  };
  const plan = (rest: Iterable<number>, distinguishing: boolean, only?: Set<number>): Group[] => [
    ...model.branching.map(({ variables, variableOrder, valueOrder }) => {
      const terms = [...variables].filter((variable) => only?.has(variable) ?? true).map(termOf);
      return { terms, variableOrder, valueOrder, annotated: true, distinguishing };
    }),
    {
      terms: Array.from(rest, cheapSideFirst),
      variableOrder: "weightedDegree",
      valueOrder: "min",
      annotated: false,
      distinguishing,
    },
  ];
  for (const branching of model.branching) encodeForBranching(model, encoder, expressions, branching);
  const groups = distinctOn
    ? [...plan(distinctOn, true, new Set(distinctOn)), ...plan(freeVariables, false)]
    : plan(freeVariables, true);
  const terms = encoder.variables.map((view) => encoder.engine.term(view, 0));
  return [...groups, { terms, variableOrder: "input", valueOrder: "min", annotated: false, distinguishing: false }];
}

/** Choosing a value from the middle of a domain needs value literals, and so does the size of a domain with holes. */
function encodeForBranching(model: Model, encoder: Encoder, expressions: Expressions, branching: Branching): void {
  const picksInside = branching.valueOrder === "median" || branching.valueOrder === "random";
  const countsValues = branching.variableOrder === "firstFail" || branching.variableOrder === "antiFirstFail";
  for (const variable of branching.variables) {
    const term = expressions.variable(variable);
    const set = model.setIndex[variable] < 0 ? undefined : model.sets[model.setIndex[variable]];
    const wanted = picksInside || (countsValues && set !== undefined && set.length <= SMALL_SPAN);
    if (wanted && !term.directEncoded && encoder.encodeValues(term, MAX_ENCODED_SPAN) && set)
      encoder.restrictTo(term, set);
  }
}
