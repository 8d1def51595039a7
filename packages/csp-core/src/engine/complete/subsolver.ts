import type { Model } from "../model/types.js";
import type { CompleteOptions, Outcome } from "../search.js";
import { type Compiled, compile, type Extension } from "./compile/compile.js";
import { Engine } from "./kernel/engine.js";
import { Memory } from "./kernel/memory.js";
import type { TreeSearch } from "./search/tree-search.js";

/** The kernel counts its work in ticks, each about one iteration of an inner loop. This many make a unit of `Budget.work`. */
export const TICKS_PER_WORK = 2;
/** Ticks of search between two looks at the stop signal. */
export const SLICE = 100_000;
/** Ticks of set-up between two looks at the stop signal. */
const POLL_INTERVAL = 50_000;
/** About how many bytes of objects a tick of set-up leaves on the heap, where `Memory` does not see them. */
const HEAP_BYTES_PER_TICK = 1;

/** Unwinds set-up when the stop is requested. */
class Stopped extends Error {}

/** One tree search with its own engine, which is built a slice at a time when it is first run. */
export class Subsolver<Search extends TreeSearch> {
  search: Search | undefined;
  /** Ticks so far, and how many of them went on set-up. */
  ticks = 0;
  setUpTicks = 0;
  private building: Generator<void, Compiled | undefined> | undefined;
  private polledAt = 0;

  constructor(
    private readonly model: Model,
    private readonly options: CompleteOptions,
    private readonly explaining: boolean,
    private readonly createSearch: (compiled: Compiled) => Search,
    private readonly extension?: Extension,
  ) {}

  /** Works for about `ticks` more ticks and at most `steps` more steps. Returns "paused" as soon as set-up is done. */
  run(ticks: number, steps: number): Outcome {
    const search = this.search;
    if (search === undefined) return this.build(this.ticks + ticks);
    const store = search.engine.store;
    const outcome = search.run(ticks, search.steps + steps);
    this.ticks += store.work;
    store.work = 0;
    return outcome;
  }

  private build(limit: number): Outcome {
    const { model, options } = this;
    this.building ??= compile(
      model,
      new Engine(new Memory(options.reserve), this.explaining),
      options.enumerate,
      (work) => this.spend(work),
      this.extension,
    );
    try {
      while (this.ticks < limit) {
        const step = this.building.next();
        this.spend(10);
        if (!step.done) continue;
        if (step.value === undefined) return "exhausted";
        this.search = this.createSearch(step.value);
        break;
      }
    } catch (error) {
      if (!(error instanceof Stopped)) throw error;
    }
    return "paused";
  }

  private spend(work: number): void {
    this.ticks += work;
    this.setUpTicks = this.ticks;
    if (this.ticks - this.polledAt < POLL_INTERVAL) return;
    this.options.reserve(HEAP_BYTES_PER_TICK * (this.ticks - this.polledAt));
    this.polledAt = this.ticks;
    if (this.options.stop.requested) throw new Stopped();
  }
}
