import type { Work, WorkMeter } from "@puzzled/runtime";
import { violationOf } from "../../check/violation.js";
import { domainSize, valueAt } from "../../model/domain.js";
import { variablesOf } from "../../model/scope.js";
import type { Constraint, Model } from "../../model/types.js";

/** Only domains up to this size are narrowed, and only until this many values have been looked at. */
const MAX_DOMAIN = 1024;
const MAX_WORK = 3_000_000;

/**
 * Removes values that no solution has, where that is plain to see: from constraints on one variable, and from the
 * values that fixed variables deny to those that must differ from them. The result has the same solutions. If it turns
 * out that there are none, the model is returned as it was, so that the search can still show its least bad assignment.
 */
export function* narrowDomains(model: Model, meter: WorkMeter): Work<Model> {
  const narrowing = new Narrowing(model, meter);
  const hard = model.constraints.filter(({ weight }) => weight === 0);
  let before: number;
  do {
    before = narrowing.removals;
    for (const rule of hard) {
      if (narrowing.work <= MAX_WORK) yield* narrowing.apply(rule);
      if (narrowing.hasEmptied) return model;
      if (meter.sliceIsOver()) yield;
    }
  } while (narrowing.removals > before && narrowing.work <= MAX_WORK);
  return narrowing.result();
}

class Narrowing {
  removals = 0;
  hasEmptied = false;
  private readonly narrowed = new Map<number, Set<number>>();
  private readonly derived: ReadonlySet<number>;
  /** The constraints that the narrowed domains keep by themselves. */
  private readonly entailed = new Set<Constraint>();
  private readonly began: number;
  private scratch: Int32Array | undefined;

  constructor(
    private readonly model: Model,
    private readonly meter: WorkMeter,
  ) {
    this.began = meter.steps;
    this.derived = new Set(model.definitions.map(({ variable }) => variable));
  }

  get work(): number {
    return this.meter.steps - this.began;
  }

  *apply(rule: Constraint): Work {
    if (rule.kind === "allDifferent") yield* this.keepApart(rule.variables, rule.offsets);
    else if (rule.kind === "notEqual") yield* this.keepPairsApart(rule.pairs);
    else if (rule.kind === "circuit") {
      yield* this.keepApart(rule.variables, undefined);
      const { variables, first } = rule;
      for (let node = 0; node < variables.length && variables.length > 1; node++) {
        this.keep(variables[node], (value) => value !== first + node);
        if (this.meter.sliceIsOver()) yield;
      }
    } else if (rule.kind === "linear" || rule.kind === "expression" || rule.kind === "table") this.applyIfUnary(rule);
  }

  result(): Model {
    const { model, narrowed } = this;
    if (narrowed.size === 0 && this.entailed.size === 0) return model;
    const [min, max, setIndex, sets] = [model.min.slice(), model.max.slice(), model.setIndex.slice(), [...model.sets]];
    for (const [variable, values] of narrowed) {
      const set = Int32Array.from(values);
      min[variable] = set[0];
      max[variable] = set[set.length - 1];
      setIndex[variable] = max[variable] - min[variable] + 1 === set.length ? -1 : sets.push(set) - 1;
    }
    return {
      ...model,
      min,
      max,
      setIndex,
      sets,
      constraints: model.constraints.filter((rule) => !this.entailed.has(rule)),
    };
  }

  private applyIfUnary(rule: Constraint): void {
    if (this.entailed.has(rule)) return;
    const variables = variablesOf(rule);
    this.meter.steps += 20 + 2 * variables.length;
    const open = variables.find((variable) => this.fixedValue(variable) === undefined) ?? variables[0];
    if (variables.length === 0 || variables.some((other) => other !== open && this.fixedValue(other) === undefined))
      return;
    if (this.valuesOf(open) === undefined) return;
    this.scratch ??= new Int32Array(this.model.variableCount);
    const { scratch } = this;
    for (const variable of variables) scratch[variable] = this.fixedValue(variable) ?? 0;
    const size = rule.kind === "table" ? rule.tuples.length : variables.length;
    this.keep(open, (value) => {
      scratch[open] = value;
      this.meter.steps += size;
      return this.work > MAX_WORK || violationOf(rule, scratch) === 0;
    });
    if (this.work <= MAX_WORK) this.entailed.add(rule);
  }

  private *keepPairsApart(pairs: Int32Array): Work {
    for (let end = 0; end < pairs.length && this.work <= MAX_WORK; end++) {
      if (this.meter.spend(1)) yield;
      const taken = this.fixedValue(pairs[end]);
      if (taken !== undefined) this.keep(pairs[end ^ 1], (value) => value !== taken);
    }
  }

  private *keepApart(variables: Int32Array, offsets: Int32Array | undefined): Work {
    if (variables.length > MAX_DOMAIN) return;
    this.meter.steps += variables.length;
    const taken = new Set<number>();
    const open: number[] = [];
    variables.forEach((variable, position) => {
      const value = this.fixedValue(variable);
      if (value === undefined) open.push(position);
      else taken.add(value + (offsets?.[position] ?? 0));
    });
    if (taken.size === 0) return;
    for (const position of open) {
      this.keep(variables[position], (value) => !taken.has(value + (offsets?.[position] ?? 0)));
      if (this.meter.sliceIsOver()) yield;
    }
    if (offsets === undefined) yield* this.placeLoneValues(open.map((position) => variables[position]));
  }

  /**
   * Where variables that all differ have only as many values as they need, a value that only one of them can take is
   * given to it (a hidden single, in sudoku).
   */
  private *placeLoneValues(variables: readonly number[]): Work {
    const takers = new Map<number, number>();
    for (const variable of variables) {
      const values = this.valuesOf(variable);
      if (values === undefined) return;
      for (const value of values) takers.set(value, takers.has(value) ? -1 : variable);
      if (this.meter.sliceIsOver()) yield;
    }
    if (takers.size !== variables.length) return;
    for (const [lone, taker] of takers) if (taker >= 0) this.keep(taker, (value) => value === lone);
  }

  private fixedValue(variable: number): number | undefined {
    const { min, max } = this.model;
    if (min[variable] === max[variable]) return min[variable];
    const values = this.narrowed.get(variable);
    return values?.size === 1 ? values.values().next().value : undefined;
  }

  /** In ascending order. Undefined for a variable that is not to be narrowed. */
  private valuesOf(variable: number): Iterable<number> | undefined {
    const size = domainSize(this.model, variable);
    if (size > MAX_DOMAIN || this.derived.has(variable) || this.work > MAX_WORK) return undefined;
    const values = this.narrowed.get(variable);
    this.meter.steps += 2 * (values?.size ?? size);
    return values ?? Array.from({ length: size }, (_, rank) => valueAt(this.model, variable, rank));
  }

  private keep(variable: number, passes: (value: number) => boolean): void {
    const values = [...(this.valuesOf(variable) ?? [])];
    const kept = values.filter(passes);
    if (kept.length === values.length) return;
    this.narrowed.set(variable, new Set(kept));
    this.removals++;
    this.hasEmptied ||= kept.length === 0;
  }
}
