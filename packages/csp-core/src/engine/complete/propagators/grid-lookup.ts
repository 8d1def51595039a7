import type { Propagator, Triggers } from "../kernel/propagator.js";
import type { Explainer, Store } from "../kernel/store.js";
import type { Term } from "../kernel/term.js";

/** One combination of the coordinates' values, and the entry found there. */
export interface GridPoint {
  readonly values: readonly number[];
  readonly entry: number;
}

/** In place of a cell, these say which bound of the result was moved. */
const MIN = -1;
const MAX = -2;
const NONE = -1;

/**
 * `result = grid[x][y]…` on the bounds of the result, with no variable for the flat index. A *cell* is one value of one
 * direct-encoded coordinate, and a point is *alive* while all its cells are.
 */
export class GridLookup implements Propagator, Explainer {
  readonly costly = false;
  /** The points by ascending entry, and the cells of each. */
  private readonly entries: Float64Array;
  private readonly cells: Int32Array;
  /** For each cell: its value literal, its coordinate, its points in ascending order, and the point that last supported it. */
  private readonly valueLiterals: Int32Array;
  private readonly axes: Int32Array;
  private readonly pointsOf: number[][];
  private readonly residues: Int32Array;
  /** The first and last point that may be alive and within the result's bounds, and the live cells at the last run. */
  private readonly window: Int32Array;
  /** During an explanation: each coordinate's cell if it was fixed, and the cells cited so far. */
  private readonly chosen: Int32Array;
  private readonly cited: Uint8Array;
  private readonly cause: number;

  /** The points differ in their values, all of which the coordinates have. */
  constructor(
    private readonly store: Store,
    private readonly coordinates: readonly Term[],
    points: readonly GridPoint[],
    private readonly result: Term,
  ) {
    const valueLiterals: number[] = [];
    const axes: number[] = [];
    const origins = coordinates.map((coordinate, axis) => {
      const origin = valueLiterals.length - coordinate.min;
      for (let value = coordinate.min; value <= coordinate.max; value++) {
        valueLiterals.push(coordinate.valueLiteral(value));
        axes.push(axis);
      }
      return origin;
    });
    const sorted = points.toSorted((a, b) => a.entry - b.entry);
    this.valueLiterals = Int32Array.from(valueLiterals);
    this.axes = Int32Array.from(axes);
    this.entries = new Float64Array(sorted.length);
    this.cells = new Int32Array(sorted.length * coordinates.length);
    this.pointsOf = valueLiterals.map(() => []);
    sorted.forEach(({ values, entry }, point) => {
      this.entries[point] = entry;
      values.forEach((value, axis) => {
        this.cells[point * values.length + axis] = origins[axis] + value;
        this.pointsOf[origins[axis] + value].push(point);
      });
    });
    this.residues = new Int32Array(valueLiterals.length).fill(NONE);
    this.window = Int32Array.of(0, points.length - 1, NONE);
    this.chosen = new Int32Array(coordinates.length);
    this.cited = new Uint8Array(valueLiterals.length);
    this.cause = store.register(this);
  }

  subscribe(on: Triggers): void {
    on.bounds(this.result);
    for (const coordinate of this.coordinates) on.domain(coordinate);
  }

  propagate(): boolean {
    const { store, entries, window, result, valueLiterals, residues } = this;
    const { min, max, view, offset } = result;
    let first = window[0];
    let last = window[1];
    let liveCells = 0;
    for (const coordinate of this.coordinates) liveCells += coordinate.size;
    if (liveCells === window[2] && entries[first] >= min && entries[last] <= max) return true;
    store.write(window, 2, liveCells);
    while (last >= first && (entries[last] > max || !this.alive(last))) last--;
    while (first <= last && (entries[first] < min || !this.alive(first))) first++;
    store.work += valueLiterals.length + first - window[0] + window[1] - last;
    if (first > last) return store.set(view, max + 1 - offset, this.cause, MIN, 0);
    if (first !== window[0]) store.write(window, 0, first);
    if (last !== window[1]) store.write(window, 1, last);
    store.set(view, entries[first] - offset, this.cause, MIN, 0);
    store.set(view ^ 1, offset - entries[last], this.cause, MAX, 0);
    const lower = store.lower;
    for (let cell = 0; cell < valueLiterals.length; cell++) {
      if (lower[valueLiterals[cell] ^ 1] === 0) continue;
      const residue = residues[cell];
      if ((residue >= first && residue <= last && this.alive(residue)) || this.support(cell, first, last)) continue;
      if (!store.set(valueLiterals[cell] ^ 1, 0, this.cause, cell, 0)) return false;
    }
    return true;
  }

  /** Each point that stood in the way was either dead or outside the result's bounds. */
  explain(_view: number, value: number, cell: number, _b: number, position: number): void {
    const { store, entries, result, valueLiterals } = this;
    this.cited.fill(0);
    this.chosen.fill(NONE);
    for (let other = 0; other < valueLiterals.length; other++) {
      if (store.lowerBefore(valueLiterals[other], position) === 1) this.chosen[this.axes[other]] = other;
    }
    store.work += 2 * valueLiterals.length + (cell < 0 ? entries.length : 0);
    if (cell === MIN) {
      let point = entries.length - 1;
      while (point >= 0 && (entries[point] >= value + result.offset || this.citeDead(point, position))) point--;
      if (point >= 0) result.becauseMin(entries[point] + 1);
    } else if (cell === MAX) {
      let point = 0;
      while (point < entries.length && (entries[point] <= result.offset - value || this.citeDead(point, position)))
        point++;
      if (point < entries.length) result.becauseMax(entries[point] - 1);
    } else {
      const min = store.lowerBefore(result.view, position) + result.offset;
      const points = this.pointsOf[cell];
      const below = points.findLast((point) => entries[point] < min && !this.citeDead(point, position));
      const above = points.find((point) => entries[point] >= min && !this.citeDead(point, position));
      if (below !== undefined) result.becauseMin(entries[below] + 1);
      if (above !== undefined) result.becauseMax(entries[above] - 1);
    }
  }

  private alive(point: number): boolean {
    const { cells, valueLiterals } = this;
    const lower = this.store.lower;
    const arity = this.chosen.length;
    for (let at = point * arity, end = at + arity; at < end; at++)
      if (lower[valueLiterals[cells[at]] ^ 1] === 0) return false;
    return true;
  }

  private support(cell: number, first: number, last: number): boolean {
    const points = this.pointsOf[cell];
    this.store.work += points.length;
    for (let i = 0; i < points.length && points[i] <= last; i++) {
      if (points[i] < first || !this.alive(points[i])) continue;
      this.residues[cell] = points[i];
      return true;
    }
    return false;
  }

  /** Cites why a point was dead before `position`, unless that is cited already. Returns false if it was alive. */
  private citeDead(point: number, position: number): boolean {
    const { store, valueLiterals, chosen, cited } = this;
    let witness = NONE;
    for (let axis = 0; axis < chosen.length; axis++) {
      const cell = this.cells[point * chosen.length + axis];
      if (store.root[valueLiterals[cell] ^ 1] === 0) return true;
      if (store.lowerBefore(valueLiterals[cell] ^ 1, position) < 0) continue;
      if (chosen[axis] !== NONE || witness === NONE) witness = chosen[axis] === NONE ? cell : chosen[axis];
      if (cited[witness] === 1) return true;
    }
    if (witness === NONE) return false;
    cited[witness] = 1;
    if (chosen[this.axes[witness]] === witness) store.because(valueLiterals[witness], 1);
    else store.because(valueLiterals[witness] ^ 1, 0);
    return true;
  }
}
