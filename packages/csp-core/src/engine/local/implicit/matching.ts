import type { Work } from "@puzzled/runtime";
import { type Domains, domainSize, inDomain, valueAt } from "../../model/domain.js";
import { UNSET } from "../../model/types.js";
import type { SearchState } from "../invariants/search-state.js";
import type { Construction } from "./implicit-constraint.js";

/** In a table of holders: a value that is free, and one that no variable may take. */
export const FREE = -1;
export const TAKEN = -2;

/** How many free values a variable tries in search of one without a conflict. */
const GREEDY_TRIES = 128;

/**
 * Gives variables different values from `lowest..highest`: greedily, and by augmenting paths where domains get in the
 * way.
 */
export class Matching {
  /** The variable that holds each value. */
  readonly holders: Int32Array;
  /** The value of each member, which is a place in `variables`. */
  readonly values: Int32Array;
  /** The free values, during the greedy pass. */
  private readonly pool: Int32Array;
  private poolSize = 0;
  private members: Map<number, number> | undefined;

  constructor(
    private readonly state: SearchState,
    private readonly domains: Domains,
    private readonly variables: Int32Array,
    private readonly lowest: number,
    private readonly highest: number,
  ) {
    this.holders = new Int32Array(highest - lowest + 1).fill(FREE);
    this.pool = new Int32Array(this.holders.length);
    this.values = new Int32Array(variables.length);
  }

  /** Sets a value aside. Returns false if it is not free. */
  reserve(value: number): boolean {
    if (this.holderOf(value) !== FREE) return false;
    this.holders[value - this.lowest] = TAKEN;
    return true;
  }

  /** Returns false if there is no matching. */
  *complete(construction: Construction): Work<boolean> {
    const { variables, values, holders } = this;
    yield* this.state.meter.inRanges(variables.length, (from, to) => {
      for (let member = from; member < to; member++) {
        const given = construction.given(variables[member]);
        if (given !== UNSET && this.holderOf(given) === FREE) this.take(member, given, construction);
        else values[member] = UNSET;
      }
    });
    for (let cell = 0; cell < holders.length; cell++)
      if (holders[cell] === FREE) this.pool[this.poolSize++] = this.lowest + cell;
    const left: number[] = [];
    const chooseAll = (from: number, to: number): void => {
      for (let member = from; member < to; member++)
        if (values[member] === UNSET && !this.choose(member, construction)) left.push(member);
    };
    yield* this.state.meter.inRanges(variables.length, chooseAll, 16);
    for (const member of left) if (!(yield* this.augment(member))) return false;
    return true;
  }

  private holderOf(value: number): number {
    return value < this.lowest || value > this.highest ? TAKEN : this.holders[value - this.lowest];
  }

  private take(member: number, value: number, construction: Construction): void {
    this.values[member] = value;
    this.holders[value - this.lowest] = this.variables[member];
    construction.place(this.variables[member], value);
  }

  /** Gives a member the free value with the fewest conflicts among those it tries. */
  private choose(member: number, construction: Construction): boolean {
    const { pool, domains } = this;
    const variable = this.variables[member];
    let best = -1;
    let fewest = Infinity;
    // Going on from one random place tries no value twice, and stays within the cache.
    let at = this.state.random.below(this.poolSize);
    for (let tries = Math.min(GREEDY_TRIES, this.poolSize); tries > 0 && fewest > 0; tries--) {
      at = at + 1 === this.poolSize ? 0 : at + 1;
      const conflictsOf = inDomain(domains, variable, pool[at])
        ? construction.conflictsOf(variable, pool[at])
        : Infinity;
      if (conflictsOf >= fewest) continue;
      fewest = conflictsOf;
      best = at;
    }
    if (best < 0) return false;
    this.take(member, pool[best], construction);
    pool[best] = pool[--this.poolSize];
    return true;
  }

  /** Searches breadth first for a chain of holders that can each move on, and ends at a free value. */
  private *augment(start: number): Work<boolean> {
    const { domains, variables, values } = this;
    this.members ??= new Map(Array.from(variables, (variable, member) => [variable, member]));
    const displacedBy = new Map([[start, -1]]);
    for (const member of displacedBy.keys()) {
      const size = domainSize(domains, variables[member]);
      const turn = this.state.random.below(size);
      const looks = Math.min(size, this.holders.length);
      for (let look = 0; look < looks; look++) {
        let value = size === looks ? valueAt(domains, variables[member], (look + turn) % size) : this.lowest + look;
        const holder = inDomain(domains, variables[member], value) ? this.holderOf(value) : TAKEN;
        const next = this.members.get(holder);
        if (next !== undefined && !displacedBy.has(next)) displacedBy.set(next, member);
        if (holder !== FREE) continue;
        for (let mover = member; mover >= 0; mover = displacedBy.get(mover) ?? -1) {
          this.holders[value - this.lowest] = variables[mover];
          [values[mover], value] = [value, values[mover]];
        }
        return true;
      }
      if (this.state.meter.spend(2 * looks)) yield;
    }
    return false;
  }
}
