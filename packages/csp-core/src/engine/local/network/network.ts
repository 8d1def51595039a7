import type { Board } from "../gauges/board.js";
import { Advice, countsClashes } from "../gauges/gauge.js";
import { SparseSet } from "../sparse-set.js";
import type { Task } from "../task.js";
import type { Graph } from "./graph.js";
import type { Move } from "./move.js";

/** More gauges than this outgrow the processor's cache, and each takes longer to reach. */
const CACHED_GAUGES = 4096;

/**
 * Prices a move by passing its changes up through the gauges, each of which is asked once, and separately commits it.
 * The last gauge is the goal: a rule like the others, except that breaking it leaves an assignment feasible.
 */
export class Network {
  readonly goal: number;
  readonly readings: Float64Array;
  /** What one unit of each rule's reading counts for in a price. Strategies change these. Other gauges have 0. */
  readonly weights: Float64Array;
  /** The rules that do not read zero, the goal included. */
  readonly broken: SparseSet;
  /** The sum of the readings of the rules, the goal left out. */
  violation = 0;
  /** How the last move priced would change the goal's reading. */
  goalChange = 0;

  /** For each gauge, the start of its list of changes, or -1 if the last move priced does not reach it. */
  private readonly changeLists: Int32Array;
  private readonly pricedReadings: Float64Array;
  /** The gauges that the last move priced reaches, in the order in which they were priced. */
  private readonly reached: Int32Array;
  private reachedCount = 0;
  /** The gauges still to be priced, as a linked list for each level. */
  private readonly waiting: Int32Array;
  private readonly nextWaiting: Int32Array;
  private waitingCount = 0;
  /** The slots that the last move priced changes, with the values that they do not hold just now. */
  private readonly written: Int32Array;
  private readonly otherValues: Float64Array;
  private writtenCount = 0;
  private readonly gaugeWork: number;
  private readonly advice = new Advice();

  constructor(
    readonly board: Board,
    readonly graph: Graph,
  ) {
    const count = graph.gauges.length;
    this.goal = count - 1;
    this.gaugeWork = count > CACHED_GAUGES ? 3 : 1;
    this.readings = new Float64Array(count);
    this.weights = new Float64Array(count);
    this.broken = new SparseSet(count);
    this.changeLists = new Int32Array(count).fill(-1);
    this.pricedReadings = new Float64Array(count);
    this.reached = new Int32Array(count);
    this.waiting = new Int32Array(count).fill(-1);
    this.nextWaiting = new Int32Array(count);
    this.written = new Int32Array(board.size);
    this.otherValues = new Float64Array(board.size);
    this.resetWeights();
  }

  get feasible(): boolean {
    return this.broken.size === (this.readings[this.goal] === 0 ? 0 : 1);
  }

  /** The weight at which one small change to a rule's inputs counts for about 1. */
  baseWeight(gauge: number): number {
    return this.graph.isRule[gauge] / (this.graph.gauges[gauge].unit ?? 1);
  }

  /** About how many different variables a broken rule may blame. */
  breadthOf(rule: number): number {
    const gauge = this.graph.gauges[rule];
    return countsClashes(gauge) ? 2 * this.readings[rule] : gauge.inputs.length;
  }

  resetWeights(): void {
    for (let gauge = 0; gauge < this.weights.length; gauge++) this.weights[gauge] = this.baseWeight(gauge);
    this.board.work += this.weights.length;
  }

  /** Works everything out from the free variables on the board. */
  *recount(): Task {
    const { gauges, outputs } = this.graph;
    this.broken.clear();
    this.readings.fill(0);
    this.violation = 0;
    for (let gauge = 0; gauge < gauges.length; gauge++) {
      const result = gauges[gauge].recount();
      const reading = typeof result === "number" ? result : yield* result;
      if (outputs[gauge] >= 0) this.board.values[outputs[gauge]] = reading;
      this.setReading(gauge, reading);
      yield 2 + gauges[gauge].inputs.length;
    }
  }

  /** The weighted change in the rules' readings that a move would bring. Nothing changes. */
  price(move: Move): number {
    const { board, changeLists, readings, reached, waiting } = this;
    const { gauges, outputs } = this.graph;
    for (let at = 0; at < this.reachedCount; at++) changeLists[reached[at]] = -1;
    board.changes.size = 0;
    this.writtenCount = 0;
    for (let at = 0; at < move.size; at++) this.write(move.variables[at], move.values[at]);

    let price = 0;
    let count = 0;
    let level = 0;
    while (count < this.waitingCount) {
      while (waiting[level] < 0) level++;
      const gauge = waiting[level];
      waiting[level] = this.nextWaiting[gauge];
      reached[count++] = gauge;
      const reading = gauges[gauge].price(changeLists[gauge]);
      this.pricedReadings[gauge] = reading;
      if (reading === readings[gauge]) continue;
      price += this.weights[gauge] * (reading - readings[gauge]);
      if (outputs[gauge] >= 0) this.write(outputs[gauge], reading);
    }
    this.reachedCount = count;
    this.waitingCount = 0;
    this.goalChange = changeLists[this.goal] < 0 ? 0 : this.pricedReadings[this.goal] - readings[this.goal];
    this.exchangeValues();
    board.work += 2 + count * this.gaugeWork + board.changes.size + (level >> 4);
    return price;
  }

  /** Makes the move that was priced last. */
  commit(): void {
    this.exchangeValues();
    for (let at = 0; at < this.reachedCount; at++) {
      const gauge = this.reached[at];
      this.graph.gauges[gauge].commit(this.changeLists[gauge]);
      this.setReading(gauge, this.pricedReadings[gauge]);
    }
    // Readings too large to add exactly would otherwise leave a remainder for ever.
    this.violation = this.feasible ? 0 : Math.max(1, this.violation);
    this.board.work += 2 + 2 * this.reachedCount;
  }

  /** One of the rules that the last move priced would make worse, at random, or -1. */
  worsenedRule(): number {
    let chosen = -1;
    let seen = 0;
    for (let at = 0; at < this.reachedCount; at++) {
      const gauge = this.reached[at];
      if (this.graph.isRule[gauge] === 0 || this.pricedReadings[gauge] <= this.readings[gauge]) continue;
      if (this.board.random.below(++seen) === 0) chosen = gauge;
    }
    return chosen;
  }

  /** Takes in a change to the goal's limit. */
  recountGoal(reading: number): void {
    this.setReading(this.goal, reading);
  }

  /** Follows advice from a broken rule down to a slot that no gauge fills. The result is valid until the next call. */
  blame(rule: number): Advice {
    const { advice, board, graph } = this;
    advice.give(-1, 0);
    let isGuess = false;
    for (let gauge = rule; gauge >= 0; gauge = graph.sources[advice.slot]) {
      const { inputs } = graph.gauges[gauge];
      if (inputs.length === 0) break;
      const wanted = Number.isNaN(advice.value) ? this.otherValue(advice.slot) : advice.value;
      graph.gauges[gauge].advise(wanted, advice);
      isGuess ||= Number.isNaN(advice.value);
      board.work++;
    }
    if (isGuess) advice.value = Number.NaN;
    return advice;
  }

  private otherValue(slot: number): number {
    const { low, high, values, random } = this.board;
    const value = low[slot] + Math.floor(random.fraction() * (high[slot] - low[slot]));
    return value < values[slot] ? value : value + 1;
  }

  private write(slot: number, value: number): void {
    const { board, changeLists, waiting } = this;
    const { starts, readers, levels } = this.graph;
    const from = board.values[slot];
    if (from === value) return;
    board.values[slot] = value;
    this.written[this.writtenCount] = slot;
    this.otherValues[this.writtenCount++] = from;
    for (let edge = 2 * starts[slot], end = 2 * starts[slot + 1]; edge < end; edge += 2) {
      const gauge = readers[edge];
      const list = changeLists[gauge];
      changeLists[gauge] = board.changes.prepend(readers[edge + 1], from, value, list);
      if (list >= 0) continue;
      this.nextWaiting[gauge] = waiting[levels[gauge]];
      waiting[levels[gauge]] = gauge;
      this.waitingCount++;
    }
  }

  /** Switches the board between its values before and after the last move priced. */
  private exchangeValues(): void {
    const { written, otherValues } = this;
    const { values } = this.board;
    for (let at = 0; at < this.writtenCount; at++) {
      const held = values[written[at]];
      values[written[at]] = otherValues[at];
      otherValues[at] = held;
    }
  }

  private setReading(gauge: number, reading: number): void {
    const before = this.readings[gauge];
    this.readings[gauge] = reading;
    if (this.graph.isRule[gauge] === 0 || reading === before) return;
    if (gauge !== this.goal) this.violation += reading - before;
    if (reading === 0) this.broken.delete(gauge);
    else this.broken.add(gauge);
  }
}
