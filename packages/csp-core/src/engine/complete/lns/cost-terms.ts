import type { Random } from "@puzzled/runtime";
import { definitionsByVariable, objectiveForm } from "../../model/linear-form.js";
import { variablesIn } from "../../model/scope.js";
import type { Expression, Model } from "../../model/types.js";
import type { Encoder } from "../compile/encoder.js";
import type { Expressions } from "../compile/expressions.js";
import type { Sum } from "../compile/sum.js";
import type { Term } from "../kernel/term.js";
import type { Snapshot } from "./snapshot.js";

/** A cost of fewer terms than this says nothing about where to look. */
const LEAST_TERMS = 3;
const MAX_INPUTS = 200;

interface Part {
  readonly term: Term;
  readonly least: number;
  readonly coefficient: number;
  readonly expression: Expression;
}

/** The terms that a model's cost adds up, each better when lower. */
export class CostTerms {
  readonly terms: Term[];
  private readonly parts: Part[];
  private readonly definitions: readonly (Expression | undefined)[];

  constructor(model: Model, encoder: Encoder, expressions: Expressions, cost: Sum) {
    this.definitions = definitionsByVariable(model);
    this.parts = objectiveForm(model, this.definitions).terms.flatMap(({ coefficient, part }) => {
      encoder.spend(100);
      return expressions.sum(part).views.map((view) => {
        const term = encoder.engine.term(coefficient > 0 ? view : view ^ 1, 0);
        return { term, least: term.min, coefficient: Math.abs(coefficient), expression: part };
      });
    });
    // The penalties of soft constraints are terms of the compiled cost alone.
    const penalties = model.constraints.some(({ weight }) => weight > 0) ? cost.views : [];
    const views = new Set([...this.parts.map(({ term }) => term.view), ...penalties]);
    this.terms = views.size < LEAST_TERMS ? [] : Array.from(views, (view) => encoder.engine.term(view, 0));
  }

  /** Whether `inputsOfCostlyTerm` has terms to choose among. */
  get canLocateCost(): boolean {
    return this.parts.length >= LEAST_TERMS;
  }

  /** Picks a term of the objective in proportion to what it costs above its least, and returns the variables behind it. */
  inputsOfCostlyTerm(solution: Snapshot, random: Random): number[] {
    let chosen = this.parts[0];
    let total = 0;
    for (const part of this.parts) {
      const excess = part.coefficient * (solution.valueOf(part.term) - part.least);
      total += excess;
      if (random.fraction() * total < excess) chosen = part;
    }
    const inputs = new Set(variablesIn(chosen.expression));
    for (const variable of inputs) {
      const definition = this.definitions[variable];
      if (definition && inputs.size < MAX_INPUTS) for (const input of variablesIn(definition)) inputs.add(input);
    }
    return [...inputs];
  }
}
