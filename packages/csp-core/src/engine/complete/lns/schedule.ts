import type { Model } from "../../model/types.js";
import { type Encoder, SMALL_SPAN } from "../compile/encoder.js";
import type { Expressions } from "../compile/expressions.js";
import type { Literal } from "../kernel/literal.js";
import type { Term } from "../kernel/term.js";
import { type Precedence, TemporaryPrecedences } from "./precedences.js";
import type { Snapshot } from "./snapshot.js";
import type { SubproblemSearch } from "./subproblem-search.js";

interface Task {
  readonly start: Term;
  readonly duration: Term;
  readonly demand: Term;
}

interface Resource {
  readonly tasks: readonly Task[];
  readonly capacity: Term;
}

/** A literal that puts two times, given as engine variables, in an order. */
interface Ordering {
  readonly literal: Literal;
  readonly first: number;
  readonly second: number;
}

/**
 * The times of a model, and what orders them. Fixing start times would leave a schedule no room to close up, so a
 * neighbourhood keeps only the *order* of the tasks that it does not relax: a partial order schedule (Godard, Laborie and
 * Nuijten, 2005).
 */
export class Schedule {
  /** The model's variables that start a task, or that a disjunction such as `a + 3 ≤ b or b + 2 ≤ a` orders, and their terms. */
  readonly variables: number[] = [];
  readonly terms: Term[] = [];
  private readonly resources: Resource[] = [];
  private readonly orderings: Ordering[] = [];
  private readonly temporary: TemporaryPrecedences;

  constructor(model: Model, encoder: Encoder, expressions: Expressions, freeVariables: readonly number[]) {
    const starts = new Set<number>();
    for (const rule of model.constraints) {
      if (rule.weight > 0 || (rule.kind !== "cumulative" && rule.kind !== "disjunctive")) continue;
      const one = encoder.constant(1);
      const tasks = Array.from(rule.starts, (start, i) => {
        starts.add(start);
        const demand = rule.kind === "cumulative" ? expressions.variable(rule.demands[i]) : one;
        return { start: expressions.variable(start), duration: expressions.variable(rule.durations[i]), demand };
      });
      this.resources.push({ tasks, capacity: rule.kind === "cumulative" ? expressions.variable(rule.capacity) : one });
      encoder.spend(40 * tasks.length);
    }
    this.temporary = new TemporaryPrecedences(
      encoder.store,
      Array.from(starts, (start) => expressions.variable(start)),
    );
    if (starts.size > 0) encoder.add(this.temporary);

    const times = new Map<number, number>();
    for (const variable of freeVariables) {
      const term = expressions.variable(variable);
      if (term.span > SMALL_SPAN / 4) times.set(term.view >> 1, variable);
    }
    for (const start of starts) times.set(expressions.variable(start).view >> 1, start);
    encoder.engine.differences.forEachConditional((source, target, literal) => {
      encoder.spend(20);
      const [first, second] = [times.get(source >> 1), times.get(target >> 1)];
      if (first === undefined || second === undefined || (source & 1) !== (target & 1)) return;
      this.orderings.push({ literal, first: source >> 1, second: target >> 1 });
      starts.add(first).add(second);
    });
    for (const variable of starts) {
      if (expressions.variable(variable).fixed) continue;
      this.variables.push(variable);
      this.terms.push(expressions.variable(variable));
    }
  }

  /** Keeps the order, the duration and the resources of every task but the relaxed ones. */
  confine(search: SubproblemSearch, relaxed: readonly Term[]): void {
    const { current, engine } = search;
    const isRelaxed = new Uint8Array(engine.store.viewCount / 2);
    for (const { view } of relaxed) isRelaxed[view >> 1] = 1;
    for (const { literal, first, second } of this.orderings) {
      if (isRelaxed[first] === 0 && isRelaxed[second] === 0 && current.satisfies(literal)) search.assume(literal);
    }
    const precedences: Precedence[] = [];
    for (const { tasks, capacity } of this.resources) {
      const kept = tasks.filter(({ start }) => isRelaxed[start.view >> 1] === 0);
      for (const { duration, demand } of kept) {
        search.assumeValue(duration, current.valueOf(duration));
        search.assumeValue(demand, current.valueOf(demand));
      }
      chain(kept, current.valueOf(capacity), current, precedences);
      engine.store.work += 40 * tasks.length;
    }
    engine.store.work += 3 * this.orderings.length;
    this.temporary.precedences = precedences.sort((a, b) => current.valueOf(a.after) - current.valueOf(b.after));
    if (!engine.store.failed) this.temporary.propagate();
  }

  /** Lifts the precedences of `confine`. */
  release(): void {
    this.temporary.precedences = [];
  }
}

/**
 * Adds precedences that by themselves keep the tasks within the capacity. In order of start, each task takes its units of
 * the resource from the tasks that released theirs first, and must then follow those.
 */
function chain(tasks: readonly Task[], capacity: number, solution: Snapshot, precedences: Precedence[]): void {
  const running = tasks
    .map((task) => ({
      term: task.start,
      start: solution.valueOf(task.start),
      end: solution.valueOf(task.start) + solution.valueOf(task.duration),
      units: solution.valueOf(task.demand),
    }))
    .filter(({ start, end, units }) => end > start && units > 0)
    .sort((a, b) => a.start - b.start);
  let unused = capacity;
  let holders: typeof running = [];
  for (const task of running) {
    let needed = task.units - Math.min(task.units, unused);
    unused -= task.units - needed;
    for (const holder of holders) {
      if (needed === 0 || holder.end > task.start) break;
      const taken = Math.min(needed, holder.units);
      holder.units -= taken;
      needed -= taken;
      precedences.push({ before: holder.term, gap: holder.end - holder.start, after: task.term });
    }
    holders = [...holders.filter(({ units }) => units > 0), task].sort((a, b) => a.end - b.end);
  }
}
