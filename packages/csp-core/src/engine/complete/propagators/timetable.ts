import { LONG_RUN, type Propagator, type Triggers } from "../kernel/propagator.js";
import type { Store } from "../kernel/store.js";
import type { Term } from "../kernel/term.js";
import { identity, sortByKey } from "./sort-by-key.js";
import type { Task } from "./task.js";

/** A task steps through an obstacle one duration at a time, which gives the most general reasons, up to this many steps. */
const MAX_STEPS = 4;

/**
 * Cumulative by time-tabling: adds up the parts that tasks must run whatever their start, and delays the tasks that do not
 * fit on top. Post it on the mirrored tasks too. Reasons name single points in time, after Schutt and others (2011).
 */
export class Timetable implements Propagator {
  readonly costly = true;
  /** Each task's compulsory part at the start of a run. Its height is 0 if it has none. */
  private readonly partStarts: Float64Array;
  private readonly partEnds: Float64Array;
  private readonly partHeights: Float64Array;
  private readonly byPartStart: Int32Array;
  private readonly byPartEnd: Int32Array;
  /** The load is `heights[i]` from `times[i]` until `times[i + 1]`. */
  private readonly times: Float64Array;
  private readonly heights: Float64Array;
  private segments = 0;

  constructor(
    private readonly store: Store,
    private readonly tasks: readonly Task[],
    private readonly capacity: Term,
  ) {
    this.partStarts = new Float64Array(tasks.length);
    this.partEnds = new Float64Array(tasks.length);
    this.partHeights = new Float64Array(tasks.length);
    this.byPartStart = identity(tasks.length);
    this.byPartEnd = identity(tasks.length);
    this.times = new Float64Array(2 * tasks.length + 1);
    this.heights = new Float64Array(2 * tasks.length + 1);
  }

  subscribe(on: Triggers): void {
    on.max(this.capacity);
    for (const { start, duration, end, demand } of this.tasks) {
      on.bounds(start);
      on.min(end);
      on.min(duration);
      on.bounds(demand);
    }
  }

  propagate(): boolean {
    const { store, tasks, capacity, heights, times } = this;
    this.buildProfile();
    if (this.segments <= 0) return true;
    let peak = 0;
    for (let segment = 1; segment < this.segments; segment++) if (heights[segment] > heights[peak]) peak = segment;
    if (heights[peak] > capacity.min) {
      const load = Math.min(heights[peak], capacity.max + 1);
      const time = Math.floor((times[peak] + times[peak + 1] - 1) / 2);
      this.explainLoad(-1, time, time + 1, load);
      if (!capacity.setMin(load)) return false;
    }
    const { trailEnd, work } = store;
    for (let i = 0; i < tasks.length && (store.trailEnd === trailEnd || store.work < work + LONG_RUN); i++) {
      const { start, demand, duration } = tasks[i];
      if (heights[peak] + demand.max <= capacity.max) continue;
      if (!demand.fixed && !this.limitDemand(i)) return false;
      if (!start.fixed && duration.min > 0 && !this.delay(i)) return false;
    }
    return true;
  }

  private buildProfile(): void {
    const { tasks, partStarts, partEnds, partHeights, byPartStart, byPartEnd, times, heights } = this;
    for (let i = 0; i < tasks.length; i++) {
      partStarts[i] = tasks[i].start.max;
      partEnds[i] = tasks[i].end.min;
      partHeights[i] = partStarts[i] < partEnds[i] ? tasks[i].demand.min : 0;
    }
    sortByKey(byPartStart, partStarts);
    sortByKey(byPartEnd, partEnds);
    let last = -1;
    let height = 0;
    for (let started = 0, ended = 0; ended < tasks.length; ) {
      const starts = started < tasks.length && partStarts[byPartStart[started]] < partEnds[byPartEnd[ended]];
      const task = starts ? byPartStart[started++] : byPartEnd[ended++];
      if (partHeights[task] === 0) continue;
      const time = starts ? partStarts[task] : partEnds[task];
      if (last < 0 || times[last] !== time) times[++last] = time;
      height += starts ? partHeights[task] : -partHeights[task];
      heights[last] = height;
    }
    this.segments = last;
    this.store.work += 10 * tasks.length;
  }

  private delay(i: number): boolean {
    const { times, heights, capacity } = this;
    const { start, duration, end, demand } = this.tasks[i];
    const room = capacity.max - demand.min;
    if (room < 0) return true;
    for (let segment = this.segmentAt(start.min); segment < this.segments && times[segment] < end.min; segment++) {
      this.store.work += 2;
      if (heights[segment] <= room || this.covers(i, segment)) continue;
      const segmentEnd = times[segment + 1];
      while (start.min < segmentEnd && start.min < end.min) {
        const time = Math.min(segmentEnd, end.min) - 1;
        const until = segmentEnd - time > MAX_STEPS * duration.min ? segmentEnd : time + 1;
        this.explainLoad(i, time, until, room + 1);
        capacity.becauseMax(capacity.max);
        demand.becauseMin(demand.min);
        duration.becauseMin(1);
        end.becauseMin(time + 1);
        if (!start.setMin(until)) return false;
      }
    }
    return true;
  }

  private limitDemand(i: number): boolean {
    const { times, heights, capacity } = this;
    const { start, end, demand } = this.tasks[i];
    for (let segment = this.segmentAt(start.max); segment < this.segments && times[segment] < end.min; segment++) {
      const load = heights[segment] - (this.covers(i, segment) ? this.partHeights[i] : 0);
      const time = Math.max(times[segment], start.max);
      if (load + demand.max <= capacity.max || time >= Math.min(end.min, times[segment + 1])) continue;
      this.explainLoad(i, time, time + 1, load);
      capacity.becauseMax(capacity.max);
      start.becauseMax(time);
      end.becauseMin(time + 1);
      if (!demand.setMax(capacity.max - load)) return false;
    }
    return true;
  }

  /** Whether the task's own compulsory part is counted in the segment. */
  private covers(i: number, segment: number): boolean {
    return (
      this.partHeights[i] > 0 && this.partStarts[i] <= this.times[segment] && this.times[segment] < this.partEnds[i]
    );
  }

  /** The first segment that ends after `time`. */
  private segmentAt(time: number): number {
    let low = 0;
    for (let high = this.segments; low < high; ) {
      const middle = (low + high) >> 1;
      if (this.times[middle + 1] > time) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  /** Begins a reason with tasks other than `except` that together demand `load` all the way from `from` to `until`. */
  private explainLoad(except: number, from: number, until: number, load: number): void {
    const { store, tasks, partStarts, partEnds, partHeights } = this;
    store.begin();
    if (!store.explaining) return;
    store.work += 2 * tasks.length;
    for (let i = 0, missing = load; missing > 0; i++) {
      if (i === except || partHeights[i] === 0 || partStarts[i] > from || partEnds[i] < until) continue;
      tasks[i].start.becauseMax(from);
      tasks[i].end.becauseMin(until);
      tasks[i].demand.becauseMin(partHeights[i]);
      missing -= partHeights[i];
    }
  }
}
