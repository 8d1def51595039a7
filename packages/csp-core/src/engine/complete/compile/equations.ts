import type { Term } from "../kernel/term.js";
import type { Encoder } from "./encoder.js";
import { asPair } from "./linear.js";
import type { Sum } from "./sum.js";

const MAX_LINKED_SPAN = 1024;
const MAX_COMBINATIONS = 1 << 16;
const MAX_COMBINATIONS_PER_VALUE = 12;
/** An index is defined by one of the first equations that mention it, if by any. */
const MAX_EQUATIONS_TRIED = 3;

/** An index such as `width × row + column`, taken apart. */
export interface Grid {
  /** These are direct-encoded. */
  readonly coordinates: readonly Term[];
  /** For each value that the index can take, the one combination of the coordinates that gives it. */
  readonly points: ReadonlyMap<number, readonly number[]>;
}

/** Linear equations move only bounds. This finds those through which holes should pass as well. */
export class Equations {
  /** The equations in which a variable, named by its even view, has the coefficient 1. */
  private readonly byVariable = new Map<number, Sum[]>();
  private unlinked: readonly Sum[];

  /** Takes the equations that the encoder has by now. */
  constructor(private readonly encoder: Encoder) {
    this.unlinked = encoder.equations;
    for (const equation of encoder.equations) {
      equation.views.forEach((view, i) => {
        if (equation.coefficients[i] !== 1) return;
        const known = this.byVariable.get(view & ~1);
        if (known) known.push(equation);
        else this.byVariable.set(view & ~1, [equation]);
      });
      encoder.spend(40);
    }
  }

  /** Ties the values of `x = y + constant` together, wherever one side has come to be direct-encoded. */
  linkPairs(): void {
    const encoder = this.encoder;
    this.unlinked = this.unlinked.filter((equation) => {
      encoder.spend(10);
      const pair = asPair(encoder, equation);
      if (!pair?.some((term) => term.directEncoded) || !encoder.encodeAllValues(pair, MAX_LINKED_SPAN))
        return pair !== undefined;
      const [left, right] = pair;
      encoder.restrict(left, right.min, right.max);
      encoder.restrict(right, left.min, left.max);
      for (let value = left.min; value <= left.max; value++)
        encoder.equate(encoder.equals(left, value), encoder.equals(right, value));
      return false;
    });
  }

  gridOf(index: Term): Grid | undefined {
    for (const equation of this.byVariable.get(index.view & ~1)?.slice(0, MAX_EQUATIONS_TRIED) ?? []) {
      const grid = asPair(this.encoder, equation) ? undefined : this.solveFor(index, equation);
      if (grid) return grid;
    }
    return undefined;
  }

  private solveFor(index: Term, { views, coefficients, constant }: Sum): Grid | undefined {
    const encoder = this.encoder;
    const key = views.findIndex((view) => view >> 1 === index.view >> 1);
    const sign = views[key] === index.view ? -1 : 1;
    const coordinates = views.filter((_, i) => i !== key).map((view) => encoder.engine.term(view, 0));
    const weights = coefficients.filter((_, i) => i !== key);
    const count = coordinates.reduce((product, term) => product * term.span, 1);
    if (count > Math.min(MAX_COMBINATIONS, MAX_COMBINATIONS_PER_VALUE * index.span)) return undefined;
    const points = new Map<number, number[]>();
    for (const values of this.combinations(coordinates)) {
      let total = constant;
      for (let i = 0; i < values.length; i++) total += weights[i] * values[i];
      const position = index.offset + sign * total;
      if (!index.has(position)) continue;
      if (points.has(position)) return undefined;
      points.set(position, values);
    }
    return encoder.encodeAllValues(coordinates, MAX_LINKED_SPAN) ? { coordinates, points } : undefined;
  }

  private combinations(terms: readonly Term[]): number[][] {
    let rows: number[][] = [[]];
    for (const term of terms) {
      const values = this.encoder.valuesOf(term);
      rows = rows.flatMap((row) => values.map((value) => row.concat(value)));
    }
    this.encoder.spend(60 * rows.length);
    return rows;
  }
}
