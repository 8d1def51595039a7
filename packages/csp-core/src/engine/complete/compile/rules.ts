import { violationOf } from "../../check/violation.js";
import { optionalAmount } from "../../model/constraints/tasks.js";
import { rangesOf, sortedSet } from "../../model/domain.js";
import { variablesOf } from "../../model/scope.js";
import type {
  AllDifferentRule,
  BinPackingRule,
  CardinalityRule,
  CountRule,
  Expression,
  LinearRule,
  Model,
  Rule,
} from "../../model/types.js";
import { FALSE, type Literal, not, TRUE } from "../kernel/literal.js";
import type { Term } from "../kernel/term.js";
import { ForwardChecking } from "../propagators/forward-checking.js";
import type { Task } from "../propagators/task.js";
import { type Packing, packingFits, postBinPacking } from "./bin-packing.js";
import { combine, difference, sumOf, termOf } from "./combine.js";
import { type Encoder, SMALL_SPAN } from "./encoder.js";
import type { Expressions } from "./expressions.js";
import { atMostZero, isZero, postAtMostZero, postNonZero, postZero } from "./linear.js";
import { within } from "./membership.js";
import {
  postAllDifferent,
  postCircuit,
  postDiffersFrom,
  postInverse,
  postRoutes,
  postSubcircuit,
} from "./permutations.js";
import { accepts, postRegular } from "./regular.js";
import { postCumulative, postDisjunctive, taskOf } from "./scheduling.js";
import { negate, type Sum, shift } from "./sum.js";
import { rowLiterals, type Tables } from "./tables.js";

/** The longest soft all-different that is stated pair by pair. */
const MAX_PAIRWISE = 40;

/**
 * Turns a model's rules into propagators: hard ones by `post`, and soft ones by `holds`, which reifies a rule as a
 * literal.
 */
export class Rules {
  /** For each variable, those that it must differ from. They are gathered so that each needs one propagator. */
  private readonly neighbours = new Map<number, Term[]>();
  private definitions: Map<number, Expression> | undefined;
  private assignment: Int32Array | undefined;

  constructor(
    private readonly encoder: Encoder,
    private readonly expressions: Expressions,
    private readonly tables: Tables,
    private readonly model: Model,
  ) {}

  post(rule: Rule): void {
    const encoder = this.encoder;
    switch (rule.kind) {
      case "allDifferent":
        postAllDifferent(encoder, this.offsetTerms(rule));
        return;
      case "linear":
        ({ eq: postZero, ne: postNonZero, le: postAtMostZero, ge: postAtMostZero })[rule.relation](
          encoder,
          this.excess(rule),
          TRUE,
        );
        return;
      case "notEqual":
        for (let i = 0; i < rule.pairs.length; i++) this.addNeighbour(rule.pairs[i], rule.pairs[i ^ 1]);
        return;
      case "table":
        if (rule.allowed) this.tables.post(this.terms(rule.variables), rule.tuples);
        else
          for (const row of rowLiterals(encoder, this.terms(rule.variables), rule.tuples)) encoder.clause(row.map(not));
        return;
      case "count":
      case "cardinality":
        for (const sum of this.countBounds(rule, true)) postAtMostZero(encoder, sum, TRUE);
        return;
      case "circuit":
        postCircuit(encoder, this.terms(rule.variables, -rule.first));
        return;
      case "inverse":
        if (postInverse(encoder, this.terms(rule.variables, -rule.first), this.terms(rule.inverse, -rule.inverseFirst)))
          return;
        this.postChecked(rule, encoder.constant(1));
        return;
      case "subcircuit":
        postSubcircuit(encoder, this.terms(rule.variables, -rule.first));
        return;
      case "routes":
        postRoutes(encoder, this.terms(rule.variables, -rule.first), rule);
        return;
      case "cumulative": {
        const [durations, demands] = [this.terms(rule.durations), this.terms(rule.demands)];
        const tasks = this.terms(rule.starts).map((start, i) => taskOf(encoder, start, durations[i], demands[i]));
        postCumulative(encoder, tasks, this.expressions.variable(rule.capacity));
        return;
      }
      case "disjunctive": {
        const tasks = this.terms(rule.starts).map((start, i) => this.optionalTask(start, rule.durations[i]));
        if (!postDisjunctive(encoder, tasks, rule.setups)) this.postChecked(rule, encoder.constant(1));
        return;
      }
      case "binPacking":
        postBinPacking(encoder, this.packing(rule));
        return;
      case "regular":
        postRegular(encoder, this.tables, this.terms(rule.variables), rule);
        return;
      case "expression":
        this.expressions.require(rule.expression, true);
        return;
      case "function":
        this.postChecked(rule, encoder.constant(1));
        return;
      default:
        rule satisfies never;
    }
  }

  /** The literal that a rule holds. A kind with no case here is judged by the checker, once nearly all its variables are fixed. */
  holds(rule: Rule): Literal {
    const encoder = this.encoder;
    const differ = (left: Term, right: Term): Literal =>
      not(isZero(encoder, difference(encoder, sumOf(left), sumOf(right))));
    if (rule.kind === "allDifferent" && rule.variables.length <= MAX_PAIRWISE) {
      const terms = this.offsetTerms(rule);
      return encoder.and(terms.flatMap((term, i) => terms.slice(0, i).map((other) => differ(term, other))));
    }
    switch (rule.kind) {
      case "linear":
        if (rule.relation === "le" || rule.relation === "ge") return atMostZero(encoder, this.excess(rule));
        return rule.relation === "eq" ? isZero(encoder, this.excess(rule)) : not(isZero(encoder, this.excess(rule)));
      case "notEqual": {
        const terms = this.terms(rule.pairs);
        return encoder.and(Array.from({ length: terms.length / 2 }, (_, i) => differ(terms[2 * i], terms[2 * i + 1])));
      }
      case "table": {
        const listed = encoder.or(
          Array.from(rowLiterals(encoder, this.terms(rule.variables), rule.tuples), (row) => encoder.and(row)),
        );
        return rule.allowed ? listed : not(listed);
      }
      case "count":
      case "cardinality":
        return encoder.and(Array.from(this.countBounds(rule, false), (sum) => atMostZero(encoder, sum)));
      case "expression":
        return this.expressions.condition(rule.expression);
      case "binPacking":
        return packingFits(encoder, this.packing(rule));
      case "regular":
        return accepts(encoder, this.tables, this.terms(rule.variables), rule);
      default: {
        const verdict = encoder.newTerm(0, 1);
        this.postChecked(rule, verdict);
        return verdict.atLeast(1);
      }
    }
  }

  /** Posts what `post` has gathered. */
  finish(): void {
    for (const [variable, others] of this.neighbours)
      postDiffersFrom(this.encoder, this.expressions.variable(variable), others);
  }

  private addNeighbour(variable: number, other: number): void {
    const term = this.expressions.variable(variable);
    const otherTerm = this.expressions.variable(other);
    if (term.view === otherTerm.view && term.offset === otherTerm.offset) this.encoder.require(FALSE);
    const others = this.neighbours.get(variable);
    if (others) others.push(otherTerm);
    else this.neighbours.set(variable, [otherTerm]);
    this.encoder.spend(12);
  }

  /** Makes `verdict` say whether the checker accepts the rule. */
  private postChecked(rule: Rule, verdict: Term): void {
    const variables = sortedSet(variablesOf(rule));
    const terms = this.terms(variables);
    for (const term of terms) this.encoder.encodeValues(term, SMALL_SPAN);
    this.assignment ??= new Int32Array(this.model.variableCount);
    const assignment = this.assignment;
    const judge = (values: Float64Array): number => {
      for (let i = 0; i < variables.length; i++) assignment[variables[i]] = values[i];
      return violationOf(rule, assignment) === 0 ? 1 : 0;
    };
    this.encoder.add(new ForwardChecking(this.encoder.store, terms, verdict, judge));
  }

  /** The sum that a linear rule compares with 0, negated for `ge`. */
  private excess(rule: LinearRule): Sum {
    const sum = combine(this.encoder, this.terms(rule.variables).map(sumOf), rule.coefficients, 0 - rule.constant);
    return rule.relation === "ge" ? negate(sum) : sum;
  }

  /** Sums that are all at most 0 exactly when a counting rule holds. */
  private *countBounds(rule: CountRule | CardinalityRule, hard: boolean): Generator<Sum> {
    const encoder = this.encoder;
    const terms = this.terms(rule.variables);
    const between = (ranges: Int32Array, min: number, max: number): Sum[] => {
      if (min <= 0 && max >= terms.length) return [];
      const hits = terms.map((term) => sumOf(encoder.indicator(within(encoder, term, ranges))));
      const count = combine(encoder, hits, new Int32Array(hits.length).fill(1), 0);
      return [shift(count, -max), shift(negate(count), min)];
    };
    if (rule.kind === "count") {
      yield* between(rangesOf(rule.values), rule.min, rule.max);
      return;
    }
    const { min, max } = hard ? tightenCounts(rule, terms) : rule;
    for (let i = 0; i < rule.values.length; i++)
      yield* between(Int32Array.of(rule.values[i], rule.values[i]), min[i], max[i]);
    const demanded = rule.values.filter((_, i) => rule.min[i] > 0);
    const total = rule.min.reduce((sum, count) => sum + Math.max(count, 0), 0);
    if (hard && demanded.length > 1) yield* between(rangesOf(demanded), total, terms.length);
  }

  /**
   * A task of a disjunctive. If its duration is defined as `length × condition`, it becomes a task of that length whose
   * demand is the condition. The propagators can then find that it must be absent, before its duration is known.
   */
  private optionalTask(start: Term, duration: number): Task {
    const { encoder, expressions, model } = this;
    this.definitions ??= new Map(model.definitions.map(({ variable, expression }) => [variable, expression]));
    const definition = this.definitions.get(duration);
    const optional = definition && optionalAmount(definition, model);
    if (optional === undefined) return taskOf(encoder, start, expressions.variable(duration), encoder.constant(1));
    const length = termOf(encoder, expressions.sum(optional.amount));
    return taskOf(encoder, start, length, encoder.indicator(expressions.condition(optional.present)));
  }

  private packing({ variables, first, sizes, capacities }: BinPackingRule): Packing {
    return { bins: this.terms(variables, -first), sizes, capacities: this.terms(capacities) };
  }

  private offsetTerms({ variables, offsets }: AllDifferentRule): Term[] {
    return this.terms(variables).map((term, i) => (offsets ? term.plus(offsets[i]) : term));
  }

  /** A new `Term` object for each entry, even where a variable repeats, as `postAllDifferent` requires. */
  private terms(variables: Int32Array, offset = 0): Term[] {
    return Array.from(variables, (variable) => {
      this.encoder.spend(8);
      return this.expressions.variable(variable).plus(offset + 0);
    });
  }
}

/** A value can have only the variables that the others' minima leave, and must have those that their maxima cannot take. */
function tightenCounts(rule: CardinalityRule, terms: readonly Term[]): { min: number[]; max: number[] } {
  const listed = new Set(rule.values);
  const covered = terms.filter((term) => {
    let value = term.min;
    while (value <= term.max && (listed.has(value) || !term.has(value))) value++;
    return value > term.max;
  }).length;
  const least = Array.from(rule.min, (count) => Math.max(count, 0));
  const leastTotal = least.reduce((sum, count) => sum + count, 0);
  const mostTotal = rule.max.reduce((sum, count) => sum + count, 0);
  return {
    min: least.map((count, i) => Math.max(count, covered - (mostTotal - rule.max[i]))),
    max: least.map((count, i) => Math.min(rule.max[i], terms.length - (leastTotal - count))),
  };
}
