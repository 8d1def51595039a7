import type { Work } from "@puzzled/runtime";
import { evaluate } from "../../model/evaluate.js";
import type { Candidate } from "../decoding/annealer.js";
import type { InlinedModel } from "../decoding/inlined-model.js";
import type { SearchContext } from "../incumbent.js";
import type { SchedulingProblem } from "./problem.js";
import { Schedule } from "./schedule.js";
import { SerialGenerator } from "./serial-generator.js";

/** A move changes the list in at most this many ways. */
const MAX_CHANGES = 3;

/**
 * A list of activities and their modes, as something to anneal. It suits any resources, and any cost that favours early
 * starts.
 */
export class ActivityList implements Candidate {
  readonly cooling = { start: 0.3, range: 4 };
  violation = 0;
  cost = 0;
  private list: number[] = [];
  private readonly schedule: Schedule;
  private readonly previous: { list: number[]; schedule: Schedule; violation: number; cost: number };
  private readonly generator: SerialGenerator;
  /** The choices that have more than one mode. */
  private readonly openChoices: number[];
  private readonly values: Int32Array;

  constructor(
    private readonly problem: SchedulingProblem,
    private readonly inlined: InlinedModel,
    private readonly context: SearchContext,
  ) {
    this.schedule = new Schedule(problem);
    this.previous = { list: [], schedule: new Schedule(problem), violation: 0, cost: 0 };
    this.generator = new SerialGenerator(problem, context.meter);
    this.openChoices = [...problem.choices.keys()].filter((choice) => problem.choices[choice].modes.length > 1);
    this.values = inlined.model.min.slice();
  }

  get size(): number {
    return this.problem.activities.length;
  }

  *construct(): Work {
    yield* this.generator.greedy(this.schedule);
    this.list = this.schedule.order();
    yield* this.finish();
  }

  *perturb(): Work<boolean> {
    const { previous, schedule, openChoices, problem } = this;
    const { random } = this.context;
    previous.list = this.list.slice();
    previous.schedule.copy(schedule);
    previous.violation = this.violation;
    previous.cost = this.cost;
    for (let changes = 1 + random.below(MAX_CHANGES); changes > 0; changes--) {
      if (random.below(this.size + openChoices.length) < openChoices.length) {
        const choice = openChoices[random.below(openChoices.length)];
        const count = problem.choices[choice].modes.length;
        schedule.modes[choice] = (schedule.modes[choice] + 1 + random.below(count - 1)) % count;
      } else this.shift(random.below(this.size));
    }
    yield* this.generator.generate(schedule, this.list);
    yield* this.finish();
    return true;
  }

  keep(): void {}

  undo(): void {
    const { list, schedule, violation, cost } = this.previous;
    this.list = list;
    this.schedule.copy(schedule);
    this.violation = violation;
    this.cost = cost;
  }

  store(values: Int32Array): void {
    this.schedule.store(values);
  }

  *load(values: Int32Array): Work {
    this.schedule.load(values);
    this.list = this.schedule.order();
    yield* this.generator.generate(this.schedule, this.list);
    yield* this.finish();
  }

  /**
   * Moves the activity at a position to another one at random. Predecessors or successors that it would pass move along
   * with it, so that a whole job can overtake another.
   */
  private shift(position: number): void {
    const { list } = this;
    const { random, meter } = this.context;
    const distance = Math.ceil(list.length ** Math.sqrt(random.fraction()) / 2);
    const step = random.below(2) === 0 ? 1 : -1;
    const moving = [list[position]];
    const dragged = new Set<number>();
    const drag = (activity: number): void => {
      const { predecessors, successors } = this.problem.activities[activity];
      for (const { from, to } of step > 0 ? successors : predecessors) dragged.add(step > 0 ? to : from);
    };
    drag(list[position]);
    let free = position;
    for (let at = position + step; Math.abs(at - position) <= distance && at >= 0 && at < list.length; at += step) {
      if (dragged.has(list[at])) {
        moving.push(list[at]);
        drag(list[at]);
      } else {
        list[free] = list[at];
        free += step;
      }
    }
    for (const [index, activity] of moving.entries()) list[free + step * index] = activity;
    meter.steps += 10 + distance;
  }

  private *finish(): Work {
    const { schedule, generator, values, list } = this;
    if (this.problem.makespanWeight > 0) yield* generator.justify(schedule, list);
    generator.sort(list, schedule.starts);
    schedule.store(values);
    this.violation = schedule.lateness;
    this.cost = evaluate(this.inlined.cost, values) || 0;
    this.context.meter.steps += 2 * list.length;
  }
}
