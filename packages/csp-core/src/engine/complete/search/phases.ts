import type { Engine } from "../kernel/engine.js";
import { type Literal, not } from "../kernel/literal.js";
import { ENTRY, VALUE, VIEW } from "../kernel/store.js";
import type { Term } from "../kernel/term.js";

/**
 * Phase saving: the values that a search which is free of annotations tries first. They are those of the best solution,
 * or those it last held. Both are by variable.
 */
export class Phases {
  private readonly recent: Float64Array;
  /** NaN where it is unknown. */
  private readonly best: Float64Array;
  /** Whether `best` holds a warm start, and no solution has replaced it. */
  isWarmStart = false;

  constructor(private readonly engine: Engine) {
    const { memory, lower, viewCount } = engine.store;
    this.recent = memory.doubles(viewCount / 2);
    this.best = memory.doubles(viewCount / 2).fill(Number.NaN);
    for (let view = 0; view < viewCount; view += 2) this.recent[view >> 1] = lower[view];
  }

  /** Notes the bounds set above a level, before they are undone. */
  remember(level: number): void {
    const { recent } = this;
    const store = this.engine.store;
    const { trail, trailEnd } = store;
    for (let position = store.startOf(level + 1); position < trailEnd; position += ENTRY) {
      const view = trail[position + VIEW];
      const value = trail[position + VALUE];
      if (view & 1 ? recent[view >> 1] > 0 - value : recent[view >> 1] < value)
        recent[view >> 1] = view & 1 ? 0 - value : value;
    }
  }

  /** Takes the solution held by an engine that was compiled from the same model. */
  adopt(source: Engine): void {
    const lower = source.store.lower;
    this.isWarmStart = false;
    for (let variable = 0; variable < this.best.length; variable++) this.best[variable] = lower[2 * variable];
    this.engine.store.work += this.best.length >> 1;
  }

  /** Takes a solution of which only these terms' values are known. NaN stands for no value. */
  adoptValues(terms: readonly Term[], values: readonly number[]): void {
    const { best } = this;
    const valueLiterals = this.engine.encoding;
    best.fill(Number.NaN);
    terms.forEach(({ view, offset }, i) => {
      best[view >> 1] = view & 1 ? offset - values[i] : values[i] - offset;
    });
    for (let variable = 0; variable < best.length; variable++) {
      const owner = valueLiterals.owner[variable];
      if (owner !== 0 && !Number.isNaN(best[owner >> 1]))
        best[variable] = Number(best[owner >> 1] === valueLiterals.valueOfLiteral(2 * variable));
    }
    this.engine.store.work += 2 * best.length;
  }

  /** The term's value in the best solution, or NaN. */
  bestOf(term: Term): number {
    const value = this.best[term.view >> 1];
    return term.offset + (term.view & 1 ? -value : value);
  }

  /** The term's value in the warm start, or NaN. Even an annotated search tries it first. */
  startOf(term: Term): number {
    return this.isWarmStart ? this.bestOf(term) : Number.NaN;
  }

  /** A literal on an even view, or its negation, whichever the preferred value agrees with. */
  side(atom: Literal, followBest: boolean): Literal {
    const variable = atom.view >> 1;
    const value = followBest && !Number.isNaN(this.best[variable]) ? this.best[variable] : this.recent[variable];
    return value >= atom.value ? atom : not(atom);
  }
}
