import type { Random, WorkMeter } from "@puzzled/runtime";
import { type DisjunctiveGraph, NONE } from "./disjunctive-graph.js";
import { lagOf, type Use } from "./problem.js";

/** The tabu list is a hash table of this size. A collision only forbids a move for a few steps. */
const TABLE_SIZE = 1 << 18;

/** A move may not be undone for this many steps, more in a large shop, and up to as many again at random. */
const LEAST_TENURE = 3;
const MAX_TENURE = 10;
const ACTIVITIES_PER_TENURE = 160;
const MODE_TENURE = 10;

/** A change of machine is charged this much for each unit by which it lengthens the activity. */
const WORKLOAD_WEIGHT = 1;

/** In a longer block, only the activities this near to an end move to that end. */
const MAX_DISTANCE = 64;

/**
 * One step of tabu search on a shop schedule. Only a change to a critical path can shorten it. So an activity moves to
 * an end of its critical block or from there inside (N7: Zhang, Li, Guan and Rao, 2007), or to another machine
 * (Mastrolilli and Gambardella, 2000). Moves are ranked by the longest path through what they move.
 */
export class CriticalMoves {
  private readonly forbiddenUntil = new Int32Array(TABLE_SIZE);
  private now = 0;
  private readonly path: Int32Array;
  /** Scratch: a part of a block in its new order, and the heads that it would have. */
  private readonly segment = new Int32Array(MAX_DISTANCE + 1);
  private readonly segmentHeads = new Float64Array(MAX_DISTANCE + 1);
  /** A forbidden move is allowed if its estimate is below this. */
  private aspiration = 0;
  /** The move chosen so far. Of moves with the same score, each is equally likely. */
  private readonly chosen = { activity: NONE, mode: 0, after: NONE, score: Infinity, ties: 0 };
  private isBlind = false;

  constructor(
    private readonly graph: DisjunctiveGraph,
    private readonly random: Random,
    private readonly meter: WorkMeter,
  ) {
    this.path = new Int32Array(graph.heads.length);
  }

  /** Makes the best move that is allowed, or with `atRandom` any move. Returns false if the critical path has none. */
  step(bestLength: number, atRandom = false): boolean {
    const { graph, path, chosen } = this;
    if (++this.now === 2 ** 30) {
      this.now = 0;
      this.forbiddenUntil.fill(0);
    }
    this.aspiration = bestLength;
    this.isBlind = atRandom;
    chosen.activity = NONE;
    chosen.score = Infinity;
    const start = this.traceCriticalPath();
    for (let first = start, last = start; first < path.length; first = ++last) {
      while (last + 1 < path.length && graph.next[path[last]] === path[last + 1]) last++;
      this.considerBlock(first, last);
    }
    for (let at = start; at < path.length; at++) this.considerModes(path[at]);
    if (chosen.activity === NONE) return false;
    this.forbidUndoing(chosen.activity, chosen.mode, chosen.after);
    graph.move(chosen.activity, chosen.mode, chosen.after);
    return true;
  }

  /** Fills the end of `path` with a critical path, chosen at random, and returns where it starts. */
  private traceCriticalPath(): number {
    const { graph, random, path } = this;
    const { heads, ownTails, previous, length } = graph;
    const { starts, others, lags } = graph.incoming;
    let activity = NONE;
    for (let other = 0, ties = 0; other < path.length; other++)
      if (heads[other] + ownTails[other] === length && random.below(++ties) === 0) activity = other;
    let start = path.length;
    while (activity !== NONE) {
      path[--start] = activity;
      const head = heads[activity];
      const before = previous[activity];
      let ties = Number(before !== NONE && heads[before] + graph.gap(before, activity) === head);
      // If no arc is tight, the set-up after some earlier task on the machine is.
      let tight = ties > 0 || head > graph.releases[activity] ? before : NONE;
      for (let arc = starts[activity]; arc < starts[activity + 1]; arc++)
        if (heads[others[arc]] + lags[arc] === head && (++ties === 1 || random.below(ties) === 0)) tight = others[arc];
      activity = tight;
    }
    this.meter.steps += (path.length >> 3) + path.length - start;
    return start;
  }

  private considerBlock(first: number, last: number): void {
    for (let at = first + 1; at <= last; at++) {
      this.considerShift(first, at);
      if (at > first + 1) this.considerShift(at, first);
      if (at === last) break;
      this.considerShift(at, last);
      if (at < last - 1) this.considerShift(last, at);
      // With set-up times, the order inside a block matters too.
      if (this.graph.hasSetups) this.considerShift(at, first + this.random.below(last - first + 1));
    }
  }

  /** The activity at `from` on the path moves past the one at `to`. */
  private considerShift(from: number, to: number): void {
    const { graph, path, segment, segmentHeads } = this;
    const { heads, tails, incoming, outgoing } = graph;
    const count = Math.abs(to - from) + 1;
    const activity = path[from];
    const isForward = to > from;
    if (count === 1 || count > MAX_DISTANCE) return;
    if (!(isForward ? graph.mayFollow(activity, path[to]) : graph.mayPrecede(activity, path[to]))) return;
    let isForbidden = false;
    for (let i = 1; i < count; i++) {
      const other = isForward ? path[from + i] : path[to + i - 1];
      segment[isForward ? i - 1 : i] = other;
      isForbidden ||=
        this.forbiddenUntil[isForward ? this.cellOf(other, activity) : this.cellOf(activity, other)] > this.now;
    }
    segment[isForward ? count - 1 : 0] = activity;

    const before = graph.previous[path[Math.min(from, to)]];
    let ready = before === NONE ? -Infinity : heads[before] + graph.gap(before, segment[0]);
    for (let i = 0; i < count; i++) {
      segmentHeads[i] = incoming.longest(segment[i], heads, Math.max(ready, graph.releases[segment[i]]));
      if (i + 1 < count) ready = segmentHeads[i] + graph.gap(segment[i], segment[i + 1]);
    }
    let after = graph.next[path[Math.max(from, to)]];
    let tail = after === NONE ? -Infinity : tails[after];
    let estimate = -Infinity;
    for (let i = count - 1; i >= 0; after = segment[i--]) {
      const onMachine = after === NONE ? tail : tail + graph.gap(segment[i], after);
      tail = outgoing.longest(segment[i], tails, Math.max(onMachine, graph.ownTails[segment[i]]));
      estimate = Math.max(estimate, segmentHeads[i] + tail);
    }
    this.meter.steps += 2 + count;
    this.offer(activity, graph.schedule.modeIndexOf(activity), isForward ? path[to] : before, estimate, isForbidden);
  }

  private considerModes(activity: number): void {
    const { graph } = this;
    const { schedule, heads, tails, next } = graph;
    const { modes, predecessors, successors } = graph.problem.activities[activity];
    for (let mode = 0; mode < modes.length; mode++) {
      if (mode === schedule.modeIndexOf(activity)) continue;
      let head = modes[mode].release;
      let tail = graph.ownTailIn(activity, mode);
      for (const arc of predecessors)
        head = Math.max(head, heads[arc.from] + lagOf(arc, schedule.modeIndexOf(arc.from), mode));
      for (const arc of successors)
        tail = Math.max(tail, tails[arc.to] + lagOf(arc, mode, schedule.modeIndexOf(arc.to)));
      const use = modes[mode].uses[0];
      const surcharge = WORKLOAD_WEIGHT * ((use?.duration ?? 0) - graph.durations[activity]);
      const isForbidden = this.forbiddenUntil[this.cellOf(activity, ~mode)] > this.now;
      this.meter.steps += 3;
      if (!this.isBlind && head + tail + surcharge > this.chosen.score) continue;
      if (use === undefined || use.resource === graph.machineOf[activity]) {
        const [before, after] = use ? [graph.previous[activity], next[activity]] : [NONE, NONE];
        this.offer(activity, mode, before, this.lengthBetween(before, after, head, tail, use), isForbidden, surcharge);
        continue;
      }
      for (let before = NONE, after = graph.firstOn[use.resource]; ; before = after, after = next[after]) {
        this.meter.steps++;
        if (before !== NONE && !graph.mayFollow(activity, before)) break;
        if (after === NONE || graph.mayPrecede(activity, after))
          this.offer(
            activity,
            mode,
            before,
            this.lengthBetween(before, after, head, tail, use),
            isForbidden,
            surcharge,
          );
        if (after === NONE) break;
      }
    }
  }

  /** The longest path through a use that is put between two activities on its machine. */
  private lengthBetween(before: number, after: number, head: number, tail: number, use: Use | undefined): number {
    if (use === undefined) return head + tail;
    const { graph } = this;
    const { resource, family, duration } = use;
    const ready =
      before === NONE
        ? head
        : graph.heads[before] + graph.durations[before] + graph.setupTime(resource, graph.familyOf(before), family);
    const rest =
      after === NONE ? tail : duration + graph.setupTime(resource, family, graph.familyOf(after)) + graph.tails[after];
    return Math.max(head, ready) + Math.max(tail, rest);
  }

  /** Forbidden moves all have the same high score, so one of them is made at random if there is no other. */
  private offer(
    activity: number,
    mode: number,
    after: number,
    estimate: number,
    isForbidden: boolean,
    surcharge = 0,
  ): void {
    const { chosen } = this;
    // The estimate for a change of machine ignores the path that the activity leaves, so it earns no aspiration.
    const aspires = estimate < this.aspiration && mode === this.graph.schedule.modeIndexOf(activity);
    const score = this.isBlind || (isForbidden && !aspires) ? Number.MAX_VALUE : estimate + surcharge;
    if (score > chosen.score) return;
    chosen.ties = score < chosen.score ? 1 : chosen.ties + 1;
    if (chosen.ties > 1 && this.random.below(chosen.ties) !== 0) return;
    chosen.activity = activity;
    chosen.mode = mode;
    chosen.after = after;
    chosen.score = score;
  }

  /** Forbids going back to the old mode, or restoring the order of the activity and any that it passes. */
  private forbidUndoing(activity: number, mode: number, after: number): void {
    const { graph, random, forbiddenUntil } = this;
    const { heads, previous, next } = graph;
    const oldMode = graph.schedule.modeIndexOf(activity);
    const tenure =
      mode === oldMode
        ? Math.min(MAX_TENURE, LEAST_TENURE + Math.round(heads.length / ACTIVITIES_PER_TENURE))
        : MODE_TENURE;
    const until = this.now + 1 + tenure + random.below(tenure + 1);
    if (mode !== oldMode) forbiddenUntil[this.cellOf(activity, ~oldMode)] = until;
    else if (after !== NONE && heads[after] > heads[activity]) {
      for (let other = after; other !== activity; other = previous[other])
        forbiddenUntil[this.cellOf(activity, other)] = until;
    } else {
      const first = after === NONE ? graph.firstOn[graph.machineOf[activity]] : next[after];
      for (let other = first; other !== activity; other = next[other])
        forbiddenUntil[this.cellOf(other, activity)] = until;
    }
  }

  /** The cell for putting `a` before `b`, or for giving `a` the mode `~b`. */
  private cellOf(a: number, b: number): number {
    return (Math.imul(a, 1021) + b) & (TABLE_SIZE - 1);
  }
}
