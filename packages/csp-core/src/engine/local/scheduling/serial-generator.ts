import type { Work, WorkMeter } from "@puzzled/runtime";
import { lagOf, type Mode, type SchedulingProblem } from "./problem.js";
import type { Schedule } from "./schedule.js";
import { type Timeline, timelineFor } from "./timelines.js";

const MAX_SORTED_BY_INSERTION = 256;

/**
 * The serial schedule generation scheme (Kolisch, 1996): takes the activities in the order of a list, and starts each
 * as early as its predecessors and the resources allow. Every list must put predecessors first.
 */
export class SerialGenerator {
  private readonly timelines: Timeline[];
  /** The activities that have one possible start. They are booked before the others, wherever they are in a list. */
  private readonly pinned: number[];
  private readonly isPinned: Uint8Array;
  /** Scratch for sorting by end. */
  private readonly keys: Float64Array;

  constructor(
    private readonly problem: SchedulingProblem,
    private readonly meter: WorkMeter,
  ) {
    const { activities, resources } = problem;
    const uses = new Int32Array(resources.length);
    for (const { modes } of activities)
      for (const mode of modes) for (const { resource } of mode.uses) uses[resource]++;
    this.timelines = resources.map((resource, index) => timelineFor(resource, uses[index], meter));
    this.isPinned = Uint8Array.from(activities, ({ modes, predecessors }) =>
      Number(predecessors.length === 0 && modes.every(({ release, deadline }) => release === deadline)),
    );
    this.pinned = [...activities.keys()].filter((activity) => this.isPinned[activity] === 1);
    this.keys = new Float64Array(activities.length);
  }

  /**
   * A first schedule. Activities with the longest chain of work after them go first, and each
   * choice takes the mode that lets its first activity end soonest.
   */
  *greedy(schedule: Schedule): Work {
    const { activities, topologicalOrder } = this.problem;
    const urgency = new Float64Array(activities.length);
    const horizon = activities.reduce((most, { modes }) => Math.max(most, modes[0].deadline + lengthOf(modes[0])), 0);
    for (const activity of topologicalOrder.toReversed()) {
      const { modes, successors } = activities[activity];
      urgency[activity] = Math.min(
        ...modes.map((mode) => Math.max(lengthOf(mode), mode.tail, horizon - mode.deadline)),
      );
      for (const { to, lags } of successors)
        urgency[activity] = Math.max(urgency[activity], urgency[to] + lags.reduce((a, b) => Math.min(a, b)));
    }
    const list = topologicalOrder.toSorted((a, b) => urgency[b] - urgency[a]);
    const isChosen = new Uint8Array(schedule.modes.length);
    for (const activity of this.pinned) isChosen[activities[activity].choice] = 1;
    this.begin(schedule);
    for (const activity of list) {
      const { choice, modes } = activities[activity];
      if (isChosen[choice] === 0 && modes.length > 1) {
        const ends = modes.map((mode, index) => {
          schedule.modes[choice] = index;
          const start = this.earliestStart(schedule, activity);
          return start + lengthOf(mode) + (start > mode.deadline ? horizon : 0);
        });
        schedule.modes[choice] = ends.indexOf(Math.min(...ends));
      }
      isChosen[choice] = 1;
      this.place(schedule, activity);
      if (this.meter.spend(10)) yield;
    }
  }

  *generate(schedule: Schedule, list: readonly number[]): Work {
    this.begin(schedule);
    for (let at = 0; at < list.length; at++) {
      this.place(schedule, list[at]);
      if (this.meter.sliceIsOver()) yield;
    }
  }

  /**
   * Shifts every activity as late as the makespan allows, the last to end first, and then as early as possible again.
   * That often shortens a schedule (justification: Valls, Ballestín and Quintanilla, 2005). The list is sorted to
   * match.
   */
  *justify(schedule: Schedule, list: number[]): Work {
    const { activities } = this.problem;
    const { starts, makespan } = schedule;
    const { keys } = this;
    for (const activity of list) {
      let key = starts[activity] + lengthOf(schedule.modeOf(activity));
      for (const precedence of activities[activity].successors) key = Math.min(key, starts[precedence.to]);
      keys[activity] = key;
    }
    this.sort(list, keys);
    for (const timeline of this.timelines) timeline.clear(true);
    for (const activity of this.pinned) this.book(schedule.modeOf(activity), -starts[activity], true);
    for (let at = list.length - 1; at >= 0; at--) {
      const activity = list[at];
      if (this.isPinned[activity] === 1) continue;
      const mode = schedule.modeOf(activity);
      const index = schedule.modeIndexOf(activity);
      let latest = Math.max(starts[activity], Math.min(mode.deadline, makespan - Math.max(mode.tail, lengthOf(mode))));
      for (const precedence of activities[activity].successors)
        latest = Math.min(
          latest,
          starts[precedence.to] - lagOf(precedence, index, schedule.modeIndexOf(precedence.to)),
        );
      starts[activity] = -this.fit(mode, -latest, true);
      this.book(mode, -starts[activity], true);
      if (this.meter.sliceIsOver()) yield;
    }
    this.sort(list, starts);
    yield* this.generate(schedule, list);
  }

  /** A stable sort. Short lists are nearly in order, and are quickest to sort by insertion. */
  sort(list: number[], keys: Float64Array): void {
    if (list.length > MAX_SORTED_BY_INSERTION) {
      list.sort((a, b) => keys[a] - keys[b]);
      this.meter.steps += 8 * list.length;
      return;
    }
    let moves = list.length;
    for (let next = 1; next < list.length; next++) {
      const activity = list[next];
      let at = next;
      for (; at > 0 && keys[list[at - 1]] > keys[activity]; at--) list[at] = list[at - 1];
      list[at] = activity;
      moves += next - at;
    }
    this.meter.steps += moves >> 2;
  }

  private begin(schedule: Schedule): void {
    for (const timeline of this.timelines) timeline.clear(false);
    for (const activity of this.pinned) {
      schedule.starts[activity] = this.earliestStart(schedule, activity);
      this.book(schedule.modeOf(activity), schedule.starts[activity], false);
    }
  }

  private place(schedule: Schedule, activity: number): void {
    if (this.isPinned[activity] === 1) return;
    const start = this.earliestStart(schedule, activity);
    schedule.starts[activity] = start;
    this.book(schedule.modeOf(activity), start, false);
  }

  private earliestStart(schedule: Schedule, activity: number): number {
    const { predecessors, modes } = this.problem.activities[activity];
    const index = schedule.modeIndexOf(activity);
    let start = modes[index].release;
    for (let i = 0; i < predecessors.length; i++) {
      const { from } = predecessors[i];
      start = Math.max(start, schedule.starts[from] + lagOf(predecessors[i], schedule.modeIndexOf(from), index));
    }
    return this.fit(modes[index], start, false);
  }

  /** The first time from `earliest` on at which all of a mode's uses fit. In reversed time, each use is mirrored. */
  private fit({ uses }: Mode, earliest: number, isReversed: boolean): number {
    let start = earliest;
    for (let fitted = 0, i = 0; fitted < uses.length; ) {
      const use = uses[i];
      const offset = isReversed ? -use.offset - use.duration : use.offset;
      const next = this.timelines[use.resource].nextFit(start + offset, use) - offset;
      if (next === start) fitted++;
      else fitted = this.problem.resources[use.resource].setups ? 0 : 1;
      start = next;
      i = i + 1 === uses.length ? 0 : i + 1;
    }
    return start;
  }

  private book({ uses }: Mode, start: number, isReversed: boolean): void {
    for (let i = 0; i < uses.length; i++) {
      const use = uses[i];
      this.timelines[use.resource].book(start + (isReversed ? -use.offset - use.duration : use.offset), use);
    }
    this.meter.steps += 2 + uses.length;
  }
}

/** The time from a mode's start until it has let go of its last resource. */
function lengthOf({ uses }: Mode): number {
  let length = 0;
  for (let i = 0; i < uses.length; i++) length = Math.max(length, uses[i].offset + uses[i].duration);
  return length;
}
