import type { Engine } from "../kernel/engine.js";
import type { Spend } from "../kernel/lists.js";
import { FALSE, type Literal, not, TRUE, ZERO } from "../kernel/literal.js";
import type { Propagator } from "../kernel/propagator.js";
import { DECISION, type Store } from "../kernel/store.js";
import type { Term } from "../kernel/term.js";
import type { Sum } from "./sum.js";

/** How many value literals a model may have before only those that a rule cannot do without are added. */
const MAX_VALUE_LITERALS = 1 << 20;
/** The widest variable that is direct-encoded for the sake of a few holes. */
export const SMALL_SPAN = 256;
/** The widest that is direct-encoded for any rule that can do without. Fixing a variable takes time in proportion to its value literals. */
export const MAX_ENCODED_SPAN = 4096;
/** A variable is direct-encoded once it is compared with one in this many of its values. */
const SPAN_PER_EQUALITY = 64;

/**
 * Adds variables, literals and clauses to an engine that is not yet sealed. A contradiction fails the store, and adding may
 * carry on. Every variable added here must be a function of the model's, or solutions would be counted twice.
 */
export class Encoder {
  readonly store: Store;
  /** Every variable but the value literals, by its view. */
  readonly variables: number[] = [];
  /** Short sums that must be 0, which are revisited once it is known whose holes matter. */
  readonly equations: Sum[] = [];
  /** For a variable that is not direct-encoded, the literals made so far for single values. */
  private readonly equalities = new Map<number, Map<number, Literal>>();
  private readonly indicators = new Map<string, Term>();

  private scratch: Int32Array = new Int32Array(0);

  constructor(
    readonly engine: Engine,
    readonly spend: Spend,
  ) {
    this.store = engine.store;
  }

  /**
   * Scratch for finding repeats while a list of views is built: each view's place in that list. It is never cleared, so
   * a place counts only if the list really has the view there.
   */
  get places(): Int32Array {
    const { lower, memory } = this.store;
    if (this.scratch.length < lower.length) this.scratch = memory.integers(lower.length, this.scratch);
    return this.scratch;
  }

  newTerm(min: number, max: number): Term {
    if (min > max) this.require(FALSE);
    const view = this.engine.addVariable(min, Math.max(min, max));
    this.variables.push(view);
    this.spend(40);
    return this.engine.term(view, 0);
  }

  constant(value: number): Term {
    return this.engine.term(ZERO, value);
  }

  /** The values of a term that is narrow enough to list. */
  valuesOf(term: Term): number[] {
    const values: number[] = [];
    for (let value = term.min; value <= term.max; value++) if (term.has(value)) values.push(value);
    this.spend(4 * term.span);
    return values;
  }

  newLiteral(): Literal {
    return this.newTerm(0, 1).atLeast(1);
  }

  add(propagator: Propagator): void {
    this.engine.propagators.add(propagator);
    this.spend(60);
  }

  require(literal: Literal): void {
    this.store.set(literal.view, literal.value, DECISION, 0, 0);
  }

  restrict(term: Term, min: number, max: number): void {
    this.require(term.atLeast(min));
    this.require(term.atMost(max));
  }

  /** Keeps a term to an ascending list of values. */
  restrictTo(term: Term, values: ArrayLike<number>): void {
    if (values.length === 0) this.require(FALSE);
    else this.restrict(term, values[0], values[values.length - 1]);
    for (let i = 1; i < values.length; i++) this.exclude(term, values[i - 1] + 1, values[i] - 1);
  }

  /** Removes the values from `min` to `max`. */
  exclude(term: Term, min: number, max: number): void {
    if (min > max) return;
    if (min > term.min && max < term.max && this.encodeValues(term, SMALL_SPAN)) {
      for (let value = min; value <= max; value++) this.require(not(this.equals(term, value)));
    } else this.clause([term.atMost(min - 1), term.atLeast(max + 1)]);
  }

  /** At least one of the literals holds. */
  clause(literals: readonly Literal[]): void {
    this.spend(40 + 10 * literals.length);
    const open = this.simplify(literals);
    if (open === undefined) return;
    if (open.length > 2) this.engine.clauses.add(open);
    else this.require(firstOf(open));
  }

  equate(left: Literal, right: Literal): void {
    this.clause([not(left), right]);
    this.clause([left, not(right)]);
  }

  or(literals: readonly Literal[]): Literal {
    const open = this.simplify(literals);
    if (open === undefined) return TRUE;
    if (open.length <= 2) return firstOf(open);
    const result = this.newLiteral();
    const { clauses } = this.engine;
    for (let at = 0; at < open.length; at += 2) clauses.add([open[at] ^ 1, 1 - open[at + 1], result.view, 1]);
    clauses.add([result.view ^ 1, 0].concat(open));
    this.spend(50 + 35 * open.length);
    return result;
  }

  and(literals: readonly Literal[]): Literal {
    return not(this.or(literals.map(not)));
  }

  xor(left: Literal, right: Literal): Literal {
    const result = this.newLiteral();
    this.clause([not(result), left, right]);
    this.clause([not(result), not(left), not(right)]);
    this.clause([result, not(left), right]);
    this.clause([result, left, not(right)]);
    return result;
  }

  /** A term that is 1 when the literal holds and otherwise 0. */
  indicator(literal: Literal): Term {
    const { store, engine } = this;
    if (store.isTrue(literal)) return this.constant(1);
    if (store.isFalse(literal)) return this.constant(0);
    const own = engine.term(literal.view, 1 - literal.value);
    if (own.span === 2 && Math.abs(own.offset) <= 2 ** 31) return own;
    const key = `${literal.view},${literal.value}`;
    let term = this.indicators.get(key);
    if (term === undefined) {
      term = this.newTerm(0, 1);
      this.equate(term.atLeast(1), literal);
      this.indicators.set(key, term);
    }
    return term;
  }

  /** The literal `term = value`. */
  equals(term: Term, value: number): Literal {
    if (!term.has(value)) return FALSE;
    if (term.fixed) return TRUE;
    if (term.directEncoded) return { view: term.valueLiteral(value), value: 1 };
    if (value === term.min) return term.atMost(value);
    if (value === term.max) return term.atLeast(value);
    const even = term.view & ~1;
    const plain = term.view === even ? value - term.offset : term.offset - value;
    const known = this.equalities.get(even) ?? new Map<number, Literal>();
    const worthEncoding = Math.min(SPAN_PER_EQUALITY * (known.size + 1), MAX_ENCODED_SPAN);
    if (this.encodeValues(term, worthEncoding)) return { view: term.valueLiteral(value), value: 1 };
    const literal = known.get(plain) ?? this.and([term.atLeast(value), term.atMost(value)]);
    this.equalities.set(even, known.set(plain, literal));
    return literal;
  }

  /**
   * Gives the term a value literal for each value, unless it spans more than `maxSpan` or the budget is spent. Says whether it now
   * has them. A `maxSpan` of Infinity overrides the budget.
   */
  encodeValues(term: Term, maxSpan: number): boolean {
    const { engine } = this;
    if (term.directEncoded) return true;
    if (term.span > maxSpan || (Number.isFinite(maxSpan) && !this.affords(term.span))) return false;
    this.spend(20 * term.span);
    engine.encoding.encodeValues(term.view, (min) => engine.addVariable(min, 1));
    const plain = engine.term(term.view & ~1, 0);
    for (const [value, literal] of this.equalities.get(plain.view) ?? [])
      this.equate(literal, this.equals(plain, value));
    return true;
  }

  /** Direct-encodes all the terms or none, as `encodeValues` does for one. */
  encodeAllValues(terms: readonly Term[], maxSpan: number): boolean {
    const missing = terms.filter((term) => !term.directEncoded);
    if (missing.some((term) => term.span > maxSpan)) return false;
    if (!this.affords(missing.reduce((sum, term) => sum + term.span, 0))) return false;
    return missing.every((term) => this.encodeValues(term, maxSpan));
  }

  private affords(valueLiterals: number): boolean {
    return valueLiterals === 0 || this.engine.encoding.literalCount + valueLiterals <= MAX_VALUE_LITERALS;
  }

  /**
   * The literals of a disjunction that are not false, the weakest for each view, as pairs of view and value. Undefined if
   * one is true.
   */
  private simplify(literals: readonly Literal[]): number[] | undefined {
    const { places } = this;
    const { lower } = this.store;
    const open: number[] = [];
    for (let i = 0; i < literals.length; i++) {
      const { view, value } = literals[i];
      if (lower[view] >= value) return undefined;
      if (lower[view ^ 1] + value > 0) continue;
      const at = 2 * places[view];
      if (at < open.length && open[at] === view) open[at + 1] = Math.min(open[at + 1], value);
      else places[view] = open.push(view, value) / 2 - 1;
    }
    return open;
  }
}

function firstOf(pairs: readonly number[]): Literal {
  return pairs.length === 0 ? FALSE : { view: pairs[0], value: pairs[1] };
}
