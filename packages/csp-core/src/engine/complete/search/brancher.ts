import type { Random } from "@puzzled/runtime";
import type { VariableOrder } from "../../model/types.js";
import type { Group } from "../compile/groups.js";
import type { Engine } from "../kernel/engine.js";
import type { Literal } from "../kernel/literal.js";
import { ENTRY } from "../kernel/store.js";
import type { Term } from "../kernel/term.js";

/** A decision looks at no more open variables than this, so that its cost does not grow with a huge model. */
const MAX_CANDIDATES = 4096;
/** By weight it looks at fewer still when the last decision changed little, so that choosing never outweighs propagating. */
const MIN_CANDIDATES = 128;
const CANDIDATES_PER_CHANGE = 8;
/** A wider range is halved before its values are tried one by one, which visits them in the same order. */
const MAX_LISTED_SPAN = 1 << 14;

/** Chooses variables and values group by group. */
export class Brancher {
  /** The group of the last term selected. */
  group: Group;
  /** All the groups' terms end to end, with their views, and the group of each. */
  private readonly terms: Term[] = [];
  private readonly views: Int32Array;
  private readonly groupOf: Int32Array;
  private readonly groupEnds: number[] = [];
  /** One cell: how many of the first terms are known to be fixed. */
  private readonly settled = new Int32Array(1);

  constructor(
    private readonly engine: Engine,
    private readonly groups: readonly Group[],
    private readonly weights: Float64Array,
    private readonly random: Random,
  ) {
    this.group = groups[0];
    const count = groups.reduce((total, group) => total + group.terms.length, 0);
    this.views = new Int32Array(count);
    this.groupOf = new Int32Array(count);
    let at = 0;
    groups.forEach((group, i) => {
      this.groupOf.fill(i, at, at + group.terms.length);
      for (const term of group.terms) {
        this.terms.push(term);
        this.views[at++] = term.view;
      }
      this.groupEnds.push(at);
    });
  }

  /** The term to branch on, or undefined when all are fixed. */
  select(): Term | undefined {
    const { views, settled } = this;
    const store = this.engine.store;
    const lower = store.lower;
    let first = settled[0];
    while (first < views.length && lower[views[first]] + lower[views[first] ^ 1] === 0) first++;
    store.work += 10 + first - settled[0];
    if (first !== settled[0]) store.write(settled, 0, first);
    if (first === views.length) return undefined;
    this.group = this.groups[this.groupOf[first]];
    const order = this.group.variableOrder;
    if (order === "input") return this.terms[first];
    const end = this.groupEnds[this.groupOf[first]];
    const limit = order === "weightedDegree" ? this.candidateLimit() : MAX_CANDIDATES;
    const unbeatable = order === "firstFail" ? 2 : Number.NEGATIVE_INFINITY;
    let best = first;
    let bestScore = this.score(order, first);
    let at = first + 1;
    for (let candidates = 1; at < end && candidates < limit && bestScore > unbeatable; at++) {
      if (lower[views[at]] + lower[views[at] ^ 1] === 0) continue;
      candidates++;
      const score = this.score(order, at);
      if (score >= bestScore) continue;
      best = at;
      bestScore = score;
    }
    store.work += at - first;
    return this.terms[best];
  }

  /** What to try first for the term just selected. */
  split(term: Term): Literal {
    const { min, max } = term;
    const middle = min + Math.floor((max - min) / 2);
    const wide = max - min > MAX_LISTED_SPAN;
    if (wide && !this.group.annotated) {
      // Halve toward 0, where an unbounded variable's useful values are.
      if (min < 0 && max >= 0) return term.atLeast(0);
      return max < 0 ? term.atLeast(middle + 1) : term.atMost(middle);
    }
    switch (this.group.valueOrder) {
      case "min":
        return term.atMost(wide ? middle : min);
      case "max":
        return term.atLeast(wide ? middle + 1 : max);
      case "split":
        return term.atMost(middle);
      case "reverseSplit":
        return term.atLeast(middle + 1);
      case "median":
        return term.directEncoded ? this.ranked(term, (term.size - 1) >> 1) : term.atMost(middle);
      case "random":
        if (term.directEncoded) return this.ranked(term, this.random.below(term.size));
        return this.random.below(2) === 0 ? term.atMost(middle) : term.atLeast(middle + 1);
    }
  }

  /** A step toward giving an open term a value that it has. */
  toward(term: Term, value: number): Literal {
    if (term.directEncoded) return { view: term.valueLiteral(value), value: 1 };
    return value > term.min ? term.atLeast(value) : term.atMost(value);
  }

  private candidateLimit(): number {
    const store = this.engine.store;
    if (store.level === 0) return MAX_CANDIDATES;
    const changes = (store.trailEnd - store.startOf(store.level)) / ENTRY;
    return Math.min(MAX_CANDIDATES, MIN_CANDIDATES + CANDIDATES_PER_CHANGE * changes);
  }

  /** Lower is better. */
  private score(order: VariableOrder, at: number): number {
    const { encoding } = this.engine;
    const view = this.views[at];
    switch (order) {
      case "smallest":
        return this.terms[at].min;
      case "largest":
        return 0 - this.terms[at].max;
      case "antiFirstFail":
        return 0 - encoding.size(view);
      case "weightedDegree":
        return encoding.size(view) / this.weights[(encoding.owner[view >> 1] || view) >> 1];
      default:
        return encoding.size(view);
    }
  }

  private ranked(term: Term, rank: number): Literal {
    let value = term.min;
    for (let passed = 0; passed < rank; ) if (term.has(++value)) passed++;
    return this.toward(term, value);
  }
}
