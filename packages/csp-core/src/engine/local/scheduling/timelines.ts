import type { WorkMeter } from "@puzzled/runtime";
import type { Resource, SetupTimes, Use } from "./problem.js";

/** What is booked on one resource, while a schedule is built task by task. */
export interface Timeline {
  /**
   * Removes all bookings. When `isReversed`, time runs backward, so that a later task is set up before an earlier one.
   */
  clear(isReversed: boolean): void;
  /** A time from `start` on, before which the use cannot start. It is `start` itself exactly if the use fits there. */
  nextFit(start: number, use: Use): number;
  book(start: number, use: Use): void;
}

export function timelineFor({ capacity, setups }: Resource, maxUses: number, meter: WorkMeter): Timeline {
  return setups ? new SetupTimeline(setups, meter) : new LoadProfile(capacity, maxUses, meter);
}

/** The free capacity as a step function, so that its cost does not grow with the horizon. */
class LoadProfile implements Timeline {
  /** From `times[i]` until `times[i + 1]`, `room[i]` is free. The first time is -Infinity, and the last Infinity. */
  private readonly times: Float64Array;
  private readonly room: Float64Array;
  private steps = 1;

  constructor(
    private readonly capacity: number,
    maxUses: number,
    private readonly meter: WorkMeter,
  ) {
    this.times = new Float64Array(2 * maxUses + 2);
    this.room = new Float64Array(2 * maxUses + 2);
  }

  clear(): void {
    this.steps = 1;
    this.times[0] = -Infinity;
    this.times[1] = Infinity;
    this.room[0] = this.capacity;
  }

  nextFit(start: number, { duration, demand }: Use): number {
    const { times, room } = this;
    let fit = start;
    for (let step = this.stepAt(start); times[step] < fit + duration; step++)
      if (room[step] < demand) fit = times[step + 1];
    return fit;
  }

  book(start: number, { duration, demand }: Use): void {
    const { times, room } = this;
    const end = start + duration;
    let step = this.stepAt(start);
    if (times[step] < start) this.split(step++, start);
    for (; times[step] < end; step++) {
      if (times[step + 1] > end) this.split(step, end);
      room[step] -= demand;
    }
  }

  /** Searches from the end, near which most tasks are booked. */
  private stepAt(time: number): number {
    const { times } = this;
    let step = this.steps - 1;
    while (step >= 8 && times[step - 8] > time) step -= 8;
    while (times[step] > time) step--;
    this.meter.steps += 1 + ((this.steps - step) >> 3);
    return step;
  }

  private split(step: number, time: number): void {
    const { times, room } = this;
    for (let at = ++this.steps; at > step; at--) {
      times[at] = times[at - 1];
      room[at] = room[at - 1];
    }
    times[step + 1] = time;
  }
}

/** A machine that needs set-up time between every two tasks. */
class SetupTimeline implements Timeline {
  /** In order of time. */
  private readonly booked: { readonly start: number; readonly end: number; readonly family: number }[] = [];
  private isReversed = false;

  constructor(
    private readonly setups: SetupTimes,
    private readonly meter: WorkMeter,
  ) {}

  clear(isReversed: boolean): void {
    this.booked.length = 0;
    this.isReversed = isReversed;
  }

  nextFit(start: number, { duration, family }: Use): number {
    const { booked } = this;
    const { longest } = this.setups;
    let at = booked.length;
    while (at > 0 && booked[at - 1].end + longest > start) at--;
    this.meter.steps += 2 + ((booked.length - at) >> 1);
    let fit = start;
    for (; at < booked.length && booked[at].start < fit + duration + longest; at++) {
      const other = booked[at];
      if (fit + duration + this.setupTime(family, other.family) > other.start)
        fit = Math.max(fit, other.end + this.setupTime(other.family, family));
    }
    return fit;
  }

  book(start: number, { duration, family }: Use): void {
    const { booked } = this;
    const booking = { start, end: start + duration, family };
    let at = booked.push(booking) - 1;
    for (; at > 0 && booked[at - 1].start > start; at--) booked[at] = booked[at - 1];
    booked[at] = booking;
  }

  private setupTime(earlier: number, later: number): number {
    const { familyCount, times } = this.setups;
    return this.isReversed ? times[later * familyCount + earlier] : times[earlier * familyCount + later];
  }
}
