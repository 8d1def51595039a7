import type { Random } from "@puzzled/runtime";
import type { Model } from "../../model/types.js";
import type { Encoder } from "../compile/encoder.js";
import type { Expressions } from "../compile/expressions.js";
import type { Term } from "../kernel/term.js";
import { ConstraintGraph } from "./constraint-graph.js";
import type { CostTerms } from "./cost-terms.js";
import { Schedule } from "./schedule.js";
import { atRandom, byConstraintGraph, byRoute, bySegment, byValue, byWindow, type Selector } from "./selectors.js";
import type { Subproblem, SubproblemSearch } from "./subproblem-search.js";

/** One way to make a subproblem around the current solution. */
export interface Neighbourhood {
  readonly name: string;
  /** How likely it is to pay, before any experience. */
  readonly prior: number;
  /** The fraction to relax, if the model has set it. Otherwise it adapts. */
  readonly fixedFraction?: number;
  around(search: SubproblemSearch, fraction: number, random: Random): Pick<Subproblem, "confine" | "relaxed">;
}

/** Variables that are kept or relaxed together. Those outside the family are left for the search to find again. */
interface Family {
  readonly variables: readonly number[];
  readonly terms: readonly Term[];
}

/** With more arrays or search annotations than this, they are probably the rows of one matrix, and form one family. */
const MAX_PARTS = 4;
/** A neighbourhood that the model asks for, or that follows its routes or its schedule, is a better bet than a general one. */
const ANNOTATED_PRIOR = 20;
const STRUCTURAL_PRIOR = 5;
const LEAST_FAMILY = 5;
const MAX_ROUTE_FAMILIES = 2;
/** Selecting costs about this many ticks for each candidate. */
const SELECTION_TICKS = 30;

/** The neighbourhoods that suit a model. Which of them pay is learned during the search. */
export function neighbourhoodsOf(
  model: Model,
  encoder: Encoder,
  expressions: Expressions,
  costs: CostTerms,
): { neighbourhoods: Neighbourhood[]; schedule: Schedule } {
  const familyOf = (variables: Iterable<number>): Family => {
    const open = [...new Set(variables)].filter((variable) => !expressions.variable(variable).fixed);
    encoder.spend(60 * open.length);
    return { variables: open, terms: open.map((variable) => expressions.variable(variable)) };
  };
  const derived = new Set(model.definitions.map(({ variable }) => variable));
  const free = Array.from({ length: model.variableCount }, (_, i) => i).filter((variable) => !derived.has(variable));
  const schedule = new Schedule(model, encoder, expressions, free);
  const graph = new ConstraintGraph(model, encoder.store.memory, encoder.spend);
  const byGraph = byConstraintGraph(graph);
  const neighbourhoods: Neighbourhood[] = [];

  if (model.relaxation !== undefined) {
    const { variables, keptPercent } = model.relaxation;
    const family = familyOf(variables);
    if (family.terms.length > 0)
      neighbourhoods.push({
        ...keepingValues("annotated", ANNOTATED_PRIOR, family, atRandom),
        fixedFraction: 1 - keptPercent / 100,
      });
  }
  for (const [index, family] of distinctFamilies(variableSetsOf(model, free, derived).map(familyOf)).entries()) {
    const add = (name: string, selector: Selector, members?: "ones"): void => {
      neighbourhoods.push(keepingValues(`${name} ${index}`, 1 / (1 + index), family, selector, members));
    };
    add("random", atRandom);
    add("segment", bySegment);
    add("graph", byGraph);
    if (costs.canLocateCost) add("cost", byConstraintGraph(graph, costs));
    if (family.terms.every(({ span }) => span === 2)) {
      add("random ones", atRandom, "ones");
      add("graph ones", byGraph, "ones");
      add("segment ones", bySegment, "ones");
    } else {
      add("window", byWindow);
      add("value", byValue);
    }
  }
  const tours = model.constraints.flatMap((rule) =>
    rule.weight === 0 && (rule.kind === "circuit" || rule.kind === "subcircuit" || rule.kind === "routes")
      ? [rule]
      : [],
  );
  for (const { variables, first } of tours.slice(0, MAX_ROUTE_FAMILIES)) {
    const terms = Array.from(variables, (variable) => expressions.variable(variable));
    const selector = byRoute(first, (node) => terms[node].fixed);
    if (terms.length >= LEAST_FAMILY)
      neighbourhoods.push(keepingValues("route", STRUCTURAL_PRIOR, { variables: [...variables], terms }, selector));
  }
  if (schedule.terms.length >= LEAST_FAMILY) {
    const selectors = { "time window": byWindow, "random tasks": atRandom, "related tasks": byGraph };
    for (const [name, selector] of Object.entries(selectors))
      neighbourhoods.push(keepingOrder(name, schedule, selector));
  }
  return { neighbourhoods, schedule };
}

/** The sets that may be a model's real decisions: its annotated groups or named arrays, their union, and its 0/1 variables. */
function variableSetsOf(model: Model, free: readonly number[], derived: ReadonlySet<number>): (readonly number[])[] {
  const arrays = model.arrays.map(({ first, shape }) =>
    Array.from({ length: shape.reduce((size, side) => size * side, 1) }, (_, i) => first + i),
  );
  const parts = (
    model.branching.length > 0
      ? model.branching.map(({ variables }) => [...variables])
      : arrays.filter(([first]) => !derived.has(first))
  ).filter((part) => part.length >= LEAST_FAMILY);
  const all = parts.length > 0 ? parts.flat() : model.branching.flatMap(({ variables }) => [...variables]);
  const whole = all.length >= LEAST_FAMILY ? all : free;
  const spanOf = (variable: number): number => model.max[variable] - model.min[variable];
  const binary = free.filter((variable) => spanOf(variable) === 1);
  return [
    ...(model.relaxation ? [[...model.relaxation.variables]] : []),
    ...(parts.length <= MAX_PARTS ? parts : []),
    whole,
    ...(whole.some((variable) => spanOf(variable) === 1) ? [binary] : []),
  ];
}

function distinctFamilies(families: readonly Family[]): Family[] {
  const byKey = new Map(families.map((family) => [Int32Array.from(family.variables).sort().join(), family]));
  return [...byKey.values()].filter(({ terms }) => terms.length >= LEAST_FAMILY);
}

/** The members of a family that a selector relaxes, and those that it keeps. */
function split(
  family: Family,
  members: readonly number[],
  selector: Selector,
  search: SubproblemSearch,
  fraction: number,
  random: Random,
): { relaxed: Term[]; kept: Term[] } {
  const { length } = members;
  const variables = new Int32Array(length);
  const values = new Float64Array(length);
  members.forEach((member, i) => {
    variables[i] = family.variables[member];
    values[i] = search.current.valueOf(family.terms[member]);
  });
  const count = Math.min(length, Math.max(2, Math.floor(fraction * length + random.fraction())));
  const isRelaxed = new Uint8Array(length);
  if (count > 0)
    for (const position of selector({ variables, values, solution: search.current }, count, random))
      isRelaxed[position] = 1;
  search.engine.store.work += SELECTION_TICKS * length;
  const relaxed: Term[] = [];
  const kept: Term[] = [];
  members.forEach((member, i) => {
    (isRelaxed[i] === 1 ? relaxed : kept).push(family.terms[member]);
  });
  return { relaxed, kept };
}

/**
 * Fixes the variables that are not relaxed to their values. With `only` set to "ones", the zeros of a 0/1 family all stay
 * free: in an assignment matrix, a one can move only where a zero may become a one.
 */
function keepingValues(name: string, prior: number, family: Family, selector: Selector, only?: "ones"): Neighbourhood {
  const everyone = family.terms.map((_, i) => i);
  return {
    name,
    prior,
    around(search, fraction, random) {
      const { current } = search;
      const members = only ? everyone.filter((i) => current.valueOf(family.terms[i]) > family.terms[i].min) : everyone;
      const { relaxed, kept } = split(family, members, selector, search, fraction, random);
      return {
        relaxed,
        confine() {
          for (const term of kept) search.assumeValue(term, current.valueOf(term));
        },
      };
    },
  };
}

function keepingOrder(name: string, schedule: Schedule, selector: Selector): Neighbourhood {
  const everyone = schedule.terms.map((_, i) => i);
  return {
    name,
    prior: STRUCTURAL_PRIOR,
    around(search, fraction, random) {
      const { relaxed } = split(schedule, everyone, selector, search, fraction, random);
      return { relaxed, confine: () => schedule.confine(search, relaxed) };
    },
  };
}
