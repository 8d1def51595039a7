/**
 * Many models write an all-different as pairs: `q[i] + i != q[j] + j`. Both searches do far better with one all-different, so
 * the pairs are gathered, and put together again if they plainly form cliques.
 */
import type { Work } from "@puzzled/runtime";
import type { AllDifferentRule, Rule } from "../../../engine/model/types.js";
import { BYTES, type MemoryAccount } from "../../../engine/spec/memory-account.js";

/** `a ≠ b + gap`. */
export interface Disequality {
  readonly a: number;
  readonly b: number;
  readonly gap: number;
}

const MIN_CLIQUE = 4;
/** Past either of these the pairs are a graph to be coloured, which local search handles best as it is. */
const MAX_LEFTOVER_SHARE = 0.1;
const MAX_LOOKUPS_PER_PAIR = 6;

/** Rules that together say the same as the pairs. */
export function* rulesForDisequalities(pairs: readonly Disequality[], memory: MemoryAccount): Work<Rule[]> {
  const { cliques, leftover } = (yield* new CliqueCover(pairs, memory).find()) ?? { cliques: [], leftover: pairs };
  const plain: number[] = [];
  const shifted: Rule[] = [];
  const coefficients = Float64Array.of(1, -1);
  yield* memory.each(leftover, 0, ({ a, b, gap }) => {
    if (gap === 0) plain.push(a, b);
    else shifted.push({ kind: "linear", variables: Int32Array.of(a, b), coefficients, relation: "ne", constant: gap });
  });
  const rules: Rule[] = cliques;
  if (plain.length > 0) rules.push({ kind: "notEqual", pairs: new Int32Array(plain) });
  return rules.concat(shifted);
}

/** A variable in a clique. The members' values plus their offsets all differ. */
interface Member {
  readonly variable: number;
  readonly offset: number;
}

/** Covers the pairs with cliques greedily. Those with no gap go first, which keeps the queens' rows out of their diagonals. */
class CliqueCover {
  /** For each variable and each neighbour, the first of the pairs that join them. `next` chains on to the rest. */
  private readonly neighbours = new Map<number, Map<number, number>>();
  private readonly next: Int32Array;
  private readonly covered: Uint8Array;
  private lookups = 0;

  constructor(
    private readonly pairs: readonly Disequality[],
    private readonly memory: MemoryAccount,
  ) {
    this.next = new Int32Array(pairs.length);
    this.covered = new Uint8Array(pairs.length);
  }

  *find(): Work<{ cliques: AllDifferentRule[]; leftover: Disequality[] } | undefined> {
    const { pairs, covered, memory } = this;
    yield* memory.each(pairs, BYTES.node, ({ a, b }, pair) => {
      this.next[pair] = this.neighboursOf(a).get(b) ?? -1;
      this.neighboursOf(a).set(b, pair);
      this.neighboursOf(b).set(a, pair);
    });
    const cliques: AllDifferentRule[] = [];
    const leftover: Disequality[] = [];
    for (const isPlain of [true, false]) {
      for (let seed = 0; seed < pairs.length; seed++) {
        if (covered[seed] || (pairs[seed].gap === 0) !== isPlain) continue;
        if (memory.sliceIsOver()) yield;
        const members = this.grow(pairs[seed], isPlain);
        if (members.length < MIN_CLIQUE) leftover.push(pairs[seed]);
        else cliques.push(this.cover(members, isPlain));
        if (leftover.length > MAX_LEFTOVER_SHARE * pairs.length) return undefined;
        if (this.lookups > MAX_LOOKUPS_PER_PAIR * pairs.length) return undefined;
      }
    }
    return { cliques, leftover };
  }

  /** A clique around one pair. Plain cliques may overlap, as a sudoku's do. */
  private grow({ a, b, gap }: Disequality, isPlain: boolean): Member[] {
    const others: Member[] = [{ variable: b, offset: gap }];
    for (const [variable, first] of this.neighboursOf(a)) {
      for (let pair = first; pair >= 0; pair = this.next[pair]) {
        const candidate = { variable, offset: this.gapFrom(a, pair) };
        if (isPlain ? candidate.offset !== 0 : this.covered[pair]) continue;
        if (others.every((member) => this.link(member, candidate, false))) others.push(candidate);
      }
    }
    return [{ variable: a, offset: 0 }, ...others];
  }

  private cover(members: readonly Member[], isPlain: boolean): AllDifferentRule {
    members.forEach((member, i) => {
      for (let j = 0; j < i; j++) this.link(members[j], member, true);
    });
    return {
      kind: "allDifferent",
      variables: Int32Array.from(members, ({ variable }) => variable),
      offsets: isPlain ? undefined : Int32Array.from(members, ({ offset }) => offset),
    };
  }

  /** Whether some pair keeps two members apart. With `mark`, each one that does is now covered. */
  private link(from: Member, to: Member, mark: boolean): boolean {
    this.lookups++;
    this.memory.charge(BYTES.entry);
    let isLinked = false;
    for (let pair = this.neighboursOf(from.variable).get(to.variable) ?? -1; pair >= 0; pair = this.next[pair]) {
      if (this.gapFrom(from.variable, pair) !== to.offset - from.offset) continue;
      isLinked = true;
      if (mark) this.covered[pair] = 1;
    }
    return isLinked;
  }

  /** The pair's gap, when it is written with `variable` on the left. */
  private gapFrom(variable: number, pair: number): number {
    const { a, gap } = this.pairs[pair];
    return a === variable ? gap : 0 - gap;
  }

  private neighboursOf(variable: number): Map<number, number> {
    let neighbours = this.neighbours.get(variable);
    if (neighbours === undefined) {
      neighbours = new Map();
      this.neighbours.set(variable, neighbours);
    }
    return neighbours;
  }
}
