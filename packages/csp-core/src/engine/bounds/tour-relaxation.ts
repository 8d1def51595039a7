import type { Work, WorkMeter } from "@puzzled/runtime";
import { boundsOf } from "../model/bounds.js";
import { domainSize, inDomain, valueAt } from "../model/domain.js";
import { objectiveForm } from "../model/linear-form.js";
import type { Model } from "../model/types.js";
import { Dependencies, type SmallFunction } from "./dependencies.js";

/** A travelling salesman problem inside a model: each solution gives a tour, and costs at least `constant` plus its arcs. */
export interface TourRelaxation {
  readonly size: number;
  /** Row i, column j is the cost of going from node i to node j, or Infinity if no solution does. */
  readonly costs: Float64Array;
  readonly constant: number;
  /** Writes a tour, given as its nodes in order from node 0, into the model's variables. It need not give a solution. */
  assign(tour: readonly number[], values: Int32Array): void;
}

/** One term of the objective. */
interface CostTerm {
  readonly coefficient: number;
  readonly formula: SmallFunction | undefined;
  /** The least that it can add to the cost. */
  readonly least: number;
}

const LEAST_NODES = 5;
const MAX_NODES = 1000;
/** A tour given as a permutation has a cost table for each position, so reading it takes cubic time. */
const MAX_POSITIONS = 250;

/**
 * Finds a tour whose arcs have costs in the objective: successors under `circuit` or `routes`, or a permutation of the
 * places to visit.
 */
export function* findTour(
  model: Model,
  meter: WorkMeter,
  reserve: (bytes: number) => void,
): Work<TourRelaxation | undefined> {
  const rules = model.constraints.flatMap((rule) => {
    const isSuccessors = rule.kind === "circuit" || (rule.kind === "routes" && !rule.optional);
    if (!isSuccessors && !(rule.kind === "allDifferent" && rule.offsets === undefined)) return [];
    const { length } = rule.variables;
    return rule.weight === 0 && length >= LEAST_NODES && length <= MAX_NODES ? [rule] : [];
  });
  if (rules.length === 0 || model.objective === undefined) return undefined;
  const dependencies = new Dependencies(model);
  const form = objectiveForm(model, dependencies.definitions);
  const terms: CostTerm[] = [];
  for (const { coefficient, part } of form.terms) {
    const { min, max } = boundsOf(part, model);
    const formula = dependencies.functionOf(part);
    const least = formula?.inputs.length === 0 ? formula.at(0) : coefficient > 0 ? min : max;
    terms.push({ coefficient, formula, least: coefficient * least });
    if (meter.spend(200 + (part.op === "lookup" ? part.values.length : 0))) yield;
  }
  for (const rule of rules) {
    if (meter.spend(10 * (terms.length + rule.variables.length))) yield;
    if (new Set(rule.variables).size < rule.variables.length) continue;
    const reader = new TourReader(model, terms, form.constant, meter, reserve);
    const tour =
      rule.kind === "allDifferent"
        ? yield* reader.fromPermutation(rule.variables)
        : yield* reader.fromSuccessors(rule.variables, rule.first, rule.kind === "routes" ? rule.depots : 0);
    if (tour !== undefined) return tour;
  }
  return undefined;
}

class TourReader {
  constructor(
    private readonly model: Model,
    private readonly terms: readonly CostTerm[],
    private readonly constant: number,
    private readonly meter: WorkMeter,
    private readonly reserve: (bytes: number) => void,
  ) {}

  /** Routes become one giant tour: a route that returns to its depot goes on to the next depot instead. */
  *fromSuccessors(successors: Int32Array, first: number, depots: number): Work<TourRelaxation | undefined> {
    const { model, meter } = this;
    const size = successors.length;
    const termsOf = this.termsByInputs((inputs) => inputs.length === 1);
    const arcTerms = Array.from(successors, (variable) => termsOf.get(`${variable}`) ?? []);
    const open = successors.filter((variable) => model.min[variable] < model.max[variable]).length;
    if (2 * arcTerms.filter(({ length }) => length > 0).length <= open) return undefined;
    const costs = this.newCosts(size);
    for (let from = 0; from < size; from++) {
      for (let to = 0; to < size; to++) {
        const head = to < depots ? (to + 1) % depots : to;
        if (head !== from && inDomain(model, successors[from], to + first))
          costs[from * size + head] = this.total(arcTerms[from], to + first);
      }
      if (meter.spend(size)) yield;
    }
    const assign = (tour: readonly number[], values: Int32Array): void => {
      let depot = 0;
      tour.forEach((node, i) => {
        if (node < depots) depot = node;
        const next = tour[(i + 1) % size];
        values[successors[node]] = first + (next < depots ? depot : next);
      });
    };
    return { size, costs, constant: this.constantBeside(arcTerms.flat()), assign };
  }

  /**
   * The nodes are the values, and a term of two neighbouring positions, such as `distance[order[2]][order[3]]`, gives
   * the cost of an arc. If the last position is not tied to the first, a further node closes the path, and terms of the
   * end positions alone give the costs of its arcs.
   */
  *fromPermutation(variables: Int32Array): Work<TourRelaxation | undefined> {
    const { model, meter } = this;
    const isFixed = (variable: number): boolean => model.min[variable] === model.max[variable];
    const positions = [...variables].filter((variable) => !isFixed(variable));
    const count = positions.length;
    const termsOf = this.termsByInputs(() => true);
    const between = (a: number, b: number): CostTerm[] => termsOf.get(a < b ? `${a},${b}` : `${b},${a}`) ?? [];
    const legs = positions.map((variable, i) => between(variable, positions[(i + 1) % count]));
    if (count < LEAST_NODES || count > MAX_POSITIONS || legs.slice(0, -1).some(({ length }) => length === 0))
      return undefined;
    const places = this.valuesLeftFor(positions, new Set([...variables].filter(isFixed).map((v) => model.min[v])));
    if (places?.length !== count) return undefined;

    const closed = legs[count - 1].length > 0;
    const size = closed ? count : count + 1;
    const firstPlace = size - count;
    const costs = this.newCosts(size);
    for (let leg = 0; leg < (closed ? count : count - 1); leg++) {
      const ascending = positions[leg] < positions[(leg + 1) % count];
      for (let from = 0; from < count; from++) {
        for (let to = 0; to < count; to++) {
          const [a, b] = ascending ? [places[from], places[to]] : [places[to], places[from]];
          const arc = (firstPlace + from) * size + firstPlace + to;
          if (from !== to) costs[arc] = Math.min(costs[arc], this.total(legs[leg], a, b));
        }
        if (meter.spend(count)) yield;
      }
    }
    const ends = closed ? [] : [positions[0], positions[count - 1]].map((variable) => termsOf.get(`${variable}`) ?? []);
    for (let place = 0; place < count && !closed; place++) {
      costs[1 + place] = this.total(ends[0], places[place]);
      costs[(1 + place) * size] = this.total(ends[1], places[place]);
    }
    const assign = (tour: readonly number[], values: Int32Array): void =>
      positions.forEach((variable, i) => {
        values[variable] = places[tour[firstPlace + i] - firstPlace];
      });
    return { size, costs, constant: this.constantBeside([...legs, ...ends].flat()), assign };
  }

  private valuesLeftFor(positions: readonly number[], taken: ReadonlySet<number>): number[] | undefined {
    const { model } = this;
    const values = new Set<number>();
    for (const variable of positions) {
      if (domainSize(model, variable) > MAX_NODES) return undefined;
      for (let rank = 0; rank < domainSize(model, variable); rank++) values.add(valueAt(model, variable, rank));
    }
    return [...values].filter((value) => !taken.has(value));
  }

  private termsByInputs(accepts: (inputs: readonly number[]) => boolean): Map<string, CostTerm[]> {
    const groups = new Map<string, CostTerm[]>();
    for (const term of this.terms) {
      if (term.formula === undefined || !accepts(term.formula.inputs)) continue;
      const key = term.formula.inputs.join();
      groups.set(key, [...(groups.get(key) ?? []), term]);
    }
    return groups;
  }

  private total(terms: readonly CostTerm[], first: number, second?: number): number {
    let total = 0;
    for (const { coefficient, formula } of terms) {
      total += coefficient * (formula?.at(first, second) ?? 0);
      this.meter.steps += formula?.work ?? 0;
    }
    return Number.isNaN(total) ? Infinity : total;
  }

  /** The least that the terms which are no arc's cost can add. */
  private constantBeside(arcTerms: readonly CostTerm[]): number {
    const isArcTerm = new Set(arcTerms);
    return this.terms.reduce((total, term) => total + (isArcTerm.has(term) ? 0 : term.least), this.constant);
  }

  private newCosts(size: number): Float64Array {
    this.reserve(8 * size * size);
    return new Float64Array(size * size).fill(Infinity);
  }
}
