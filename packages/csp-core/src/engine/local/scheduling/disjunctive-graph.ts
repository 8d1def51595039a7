import type { WorkMeter } from "@puzzled/runtime";
import { lagOf, type SchedulingProblem } from "./problem.js";
import { Schedule } from "./schedule.js";

export const NONE = -1;

/** Whether each activity needs at most one machine at a time, from its start, and chooses its mode by itself. */
export function isShop({ activities, resources, choices }: SchedulingProblem): boolean {
  return (
    choices.every(({ activities: members, modes }) => members.length === 1 || modes.length === 1) &&
    activities.every(({ modes }) =>
      modes.every(
        ({ uses }) =>
          uses.length <= 1 && uses.every(({ resource, offset }) => offset === 0 && resources[resource].capacity === 1),
      ),
    )
  );
}

/** The precedences into each activity, or out of it, with their present lags. */
class Arcs {
  /** The arcs of activity `a` are those from `starts[a]` up to `starts[a + 1]`. */
  readonly starts: Int32Array;
  readonly others: Int32Array;
  readonly lags: Float64Array;

  constructor(lists: readonly (readonly number[])[]) {
    this.starts = new Int32Array(lists.length + 1);
    for (const [activity, { length }] of lists.entries()) this.starts[activity + 1] = this.starts[activity] + length;
    this.others = Int32Array.from(lists.flat());
    this.lags = new Float64Array(this.others.length);
  }

  /** The greatest `values[other] + lag` over an activity's arcs, and at least `least`. */
  longest(activity: number, values: Float64Array, least: number): number {
    const { starts, others, lags } = this;
    let longest = least;
    for (let arc = starts[activity]; arc < starts[activity + 1]; arc++) {
      const length = values[others[arc]] + lags[arc];
      if (length > longest) longest = length;
    }
    return longest;
  }

  setLag(activity: number, other: number, lag: number): void {
    this.lags[this.others.indexOf(other, this.starts[activity])] = lag;
  }
}

/**
 * A shop schedule as the order of the activities on each machine. An activity's head is its earliest start, and its
 * tail is the longest path from its start to the end of the schedule. Deadlines count as tails, measured back from
 * `target`.
 */
export class DisjunctiveGraph {
  readonly schedule: Schedule;
  readonly heads: Float64Array;
  readonly tails: Float64Array;
  /** The longest path. It is at most `target` exactly if the makespan is, and every deadline is met. */
  length = 0;
  /** Each activity's machine and its neighbours there, or NONE. */
  readonly machineOf: Int32Array;
  readonly previous: Int32Array;
  readonly next: Int32Array;
  readonly firstOn: Int32Array;
  readonly durations: Float64Array;
  readonly releases: Float64Array;
  /** Each activity's tail if nothing followed it. */
  readonly ownTails: Float64Array;
  readonly incoming: Arcs;
  readonly outgoing: Arcs;
  readonly hasSetups: boolean;
  private readonly families: Int32Array;
  /** No path out of an activity is shorter than this. */
  private readonly leastSteps: Float64Array;
  private target = 0;
  /** A topological order, and each activity's place in it. */
  private readonly order: Int32Array;
  private readonly ranks: Int32Array;
  private readonly isMarked: Uint8Array;

  constructor(
    readonly problem: SchedulingProblem,
    private readonly meter: WorkMeter,
  ) {
    const { activities, resources } = problem;
    const reals = (): Float64Array => new Float64Array(activities.length);
    const integers = (): Int32Array => new Int32Array(activities.length);
    this.schedule = new Schedule(problem);
    this.heads = this.schedule.starts;
    [this.tails, this.durations, this.releases, this.ownTails, this.leastSteps] = [
      reals(),
      reals(),
      reals(),
      reals(),
      reals(),
    ];
    [this.machineOf, this.previous, this.next, this.families, this.order, this.ranks] = Array.from(
      { length: 6 },
      integers,
    );
    this.firstOn = new Int32Array(resources.length);
    this.isMarked = new Uint8Array(activities.length);
    this.incoming = new Arcs(activities.map(({ predecessors }) => predecessors.map(({ from }) => from)));
    this.outgoing = new Arcs(activities.map(({ successors }) => successors.map(({ to }) => to)));
    this.hasSetups = resources.some(({ setups }) => setups !== undefined);
  }

  /** Takes the modes of a schedule, and the order of its starts. */
  load(schedule: Schedule): void {
    const order = schedule.order();
    this.schedule.copy(schedule);
    this.order.set(order);
    this.firstOn.fill(NONE);
    for (let rank = order.length - 1; rank >= 0; rank--) {
      this.ranks[order[rank]] = rank;
      this.applyMode(order[rank]);
      this.link(order[rank], NONE);
    }
    this.meter.steps += 20 * order.length;
    this.update(0, order.length - 1);
  }

  aimAt(target: number): void {
    this.target = target;
    for (let activity = 0; activity < this.order.length; activity++)
      this.ownTails[activity] = this.ownTailIn(activity, this.schedule.modeIndexOf(activity));
    this.update(this.order.length, this.order.length - 1);
  }

  ownTailIn(activity: number, mode: number): number {
    const { tail, deadline } = this.problem.activities[activity].modes[mode];
    return Math.max(tail, this.target - deadline);
  }

  /** The least time from the start of `a` to the start of a later `b` on a's machine. */
  gap(a: number, b: number): number {
    return this.hasSetups
      ? this.durations[a] + this.setupTime(this.machineOf[a], this.families[a], this.families[b])
      : this.durations[a];
  }

  familyOf(activity: number): number {
    return this.families[activity];
  }

  setupTime(machine: number, earlierFamily: number, laterFamily: number): number {
    const { setups } = this.problem.resources[machine];
    return setups === undefined ? 0 : setups.times[earlierFamily * setups.familyCount + laterFamily];
  }

  /** Whether `activity` can surely go after `other` on a machine without making a cycle. */
  mayFollow(activity: number, other: number): boolean {
    const { starts, others } = this.outgoing;
    for (let arc = starts[activity]; arc < starts[activity + 1]; arc++)
      if (this.mayReach(others[arc], other)) return false;
    return true;
  }

  mayPrecede(activity: number, other: number): boolean {
    const { starts, others } = this.incoming;
    for (let arc = starts[activity]; arc < starts[activity + 1]; arc++)
      if (this.mayReach(other, others[arc])) return false;
    return true;
  }

  /** Gives an activity a mode, and puts it after `after` on that mode's machine, or first if that is NONE. */
  move(activity: number, mode: number, after: number): void {
    const { ranks, previous, next, schedule } = this;
    let low = ranks[activity];
    let high = low;
    if (previous[activity] !== NONE) next[previous[activity]] = next[activity];
    else if (this.machineOf[activity] !== NONE) this.firstOn[this.machineOf[activity]] = next[activity];
    if (next[activity] !== NONE) previous[next[activity]] = previous[activity];
    if (mode !== schedule.modeIndexOf(activity)) {
      schedule.modes[this.problem.activities[activity].choice] = mode;
      this.applyMode(activity);
    }
    this.link(activity, after);
    if (after !== NONE) high = Math.max(high, ranks[after]);
    if (next[activity] !== NONE) low = Math.min(low, ranks[next[activity]]);
    if (low < high) this.reorder(low, high);
    this.update(low, high);
  }

  /** False only if there is surely no path from `a` to `b`. */
  private mayReach(a: number, b: number): boolean {
    const { heads, tails, ranks } = this;
    const step = this.leastSteps[a];
    return a === b || (ranks[a] < ranks[b] && heads[a] + step <= heads[b] && tails[b] + step <= tails[a]);
  }

  private applyMode(activity: number): void {
    const { schedule, incoming, outgoing } = this;
    const { predecessors, successors } = this.problem.activities[activity];
    const { uses, release } = schedule.modeOf(activity);
    this.machineOf[activity] = uses[0]?.resource ?? NONE;
    this.durations[activity] = uses[0]?.duration ?? 0;
    this.families[activity] = uses[0]?.family ?? 0;
    this.releases[activity] = release;
    this.ownTails[activity] = this.ownTailIn(activity, schedule.modeIndexOf(activity));
    for (const precedence of [...predecessors, ...successors]) {
      const { from, to } = precedence;
      const lag = lagOf(precedence, schedule.modeIndexOf(from), schedule.modeIndexOf(to));
      outgoing.setLag(from, to, lag);
      incoming.setLag(to, from, lag);
    }
    const row = schedule.modeIndexOf(activity);
    this.leastSteps[activity] = successors.reduce(
      (least, { lags, rowLength }) => Math.min(least, ...lags.subarray(row * rowLength, (row + 1) * rowLength)),
      this.durations[activity],
    );
  }

  private link(activity: number, after: number): void {
    const { previous, next, firstOn } = this;
    const machine = this.machineOf[activity];
    previous[activity] = after;
    next[activity] = machine === NONE ? NONE : after === NONE ? firstOn[machine] : next[after];
    if (next[activity] !== NONE) previous[next[activity]] = activity;
    if (after !== NONE) next[after] = activity;
    else if (machine !== NONE) firstOn[machine] = activity;
  }

  /**
   * A new arc leads back from rank `high` to rank `low`. What follows from its head moves behind the rest in between.
   */
  private reorder(low: number, high: number): void {
    const { order, ranks, isMarked, previous } = this;
    const { starts, others } = this.incoming;
    const delayed = [order[low]];
    isMarked[order[low]] = 1;
    let free = low;
    for (let rank = low + 1; rank <= high; rank++) {
      const activity = order[rank];
      let follows = previous[activity] === NONE ? 0 : isMarked[previous[activity]];
      for (let arc = starts[activity]; arc < starts[activity + 1]; arc++) follows |= isMarked[others[arc]];
      isMarked[activity] = follows;
      if (follows === 1) delayed.push(activity);
      else {
        ranks[activity] = free;
        order[free++] = activity;
      }
    }
    for (const activity of delayed) {
      isMarked[activity] = 0;
      ranks[activity] = free;
      order[free++] = activity;
    }
    this.meter.steps += (high - low) >> 1;
  }

  /** Works out the heads from rank `low` on, and the tails up to rank `high`. */
  private update(low: number, high: number): void {
    const { order, heads, tails, previous, next, incoming, outgoing, releases, ownTails, durations, hasSetups } = this;
    for (let rank = low; rank < order.length; rank++) {
      const activity = order[rank];
      const before = previous[activity];
      let head = incoming.longest(activity, heads, releases[activity]);
      if (before !== NONE && hasSetups) head = this.afterSetups(activity, head);
      else if (before !== NONE && heads[before] + durations[before] > head) head = heads[before] + durations[before];
      heads[activity] = head;
    }
    for (let rank = high; rank >= 0; rank--) {
      const activity = order[rank];
      const after = next[activity];
      const tail = outgoing.longest(activity, tails, ownTails[activity]);
      const throughMachine = after === NONE ? tail : tails[after] + this.gap(activity, after);
      tails[activity] = Math.max(throughMachine, tail);
    }
    let length = -Infinity;
    for (let activity = 0; activity < order.length; activity++)
      if (heads[activity] + ownTails[activity] > length) length = heads[activity] + ownTails[activity];
    this.length = length;
    this.meter.steps += 4 + (((2 * order.length - low + high) * (hasSetups ? 2 : 1)) >> 1);
  }

  /** A set-up time may be longer than the short tasks in between, so earlier tasks on the machine count too. */
  private afterSetups(activity: number, least: number): number {
    const { heads, durations, previous } = this;
    const longest = this.problem.resources[this.machineOf[activity]].setups?.longest ?? 0;
    let head = least;
    for (
      let other = previous[activity];
      other !== NONE && heads[other] + durations[other] + longest > head;
      other = previous[other]
    )
      head = Math.max(head, heads[other] + this.gap(other, activity));
    return head;
  }
}
