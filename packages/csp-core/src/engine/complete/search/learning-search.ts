import { luby, type Random } from "@puzzled/runtime";
import type { Compiled } from "../compile/compile.js";
import type { Literal } from "../kernel/literal.js";
import { Phases } from "./phases.js";
import { TreeSearch } from "./tree-search.js";

/** Failures before the first restart, so that an easy model is solved wholly in the order it advises. */
const FIRST_RUN = 300;
/** Later runs last this many failures times a term of the Luby sequence, which is unbounded and so keeps the search complete. */
const RUN_UNIT = 128;
/** Solutions in a row, with no restart between them, before the search starts to demand bigger gains. */
const STREAK = 4;

/** How a run chooses: in the groups' order, or by activity toward the best solution or toward the values last held. */
type Style = "ordered" | "best" | "recent";
const STYLES: readonly Style[] = ["ordered", "best", "recent"];

/** Branch and bound that learns a clause from every failure. If it is free to, it restarts, and takes turns among styles. */
export class LearningSearch extends TreeSearch {
  readonly phases: Phases;
  private style: Style;
  private readonly runs: Record<Style, number> = { ordered: 0, best: 0, recent: 0 };
  private restarts: number;
  private restartAt: number;
  private streak = 0;

  /** The `variant` says which style comes first. */
  constructor(
    compiled: Compiled,
    random: Random,
    private readonly free: boolean,
    variant: number,
  ) {
    super(compiled, random);
    this.phases = new Phases(this.engine);
    this.restarts = free ? variant : 0;
    this.style = STYLES[this.restarts % STYLES.length];
    this.restartAt = free ? FIRST_RUN : Number.POSITIVE_INFINITY;
  }

  protected choose(): Literal | undefined {
    const { brancher, phases } = this;
    if (this.failures >= this.restartAt) this.restart();
    const aggressiveBound = this.store.level === 0 ? this.aggressiveBound() : undefined;
    if (aggressiveBound) return aggressiveBound;
    const atom = this.style === "ordered" ? undefined : this.activity.mostActive();
    if (atom) return phases.side(atom, this.style === "best");
    const term = brancher.select();
    if (term === undefined) return undefined;
    const obeys = brancher.group.annotated && this.style === "ordered";
    const known = obeys ? Number.NaN : phases.bestOf(term);
    return !Number.isNaN(known) && term.has(known) ? brancher.toward(term, known) : brancher.split(term);
  }

  protected recover(): boolean {
    return this.learn();
  }

  protected override leaveSolution(): boolean {
    this.streak++;
    return true;
  }

  protected override beforeTightening(): void {
    this.backtrack(0);
  }

  protected override backtrack(level: number): void {
    if (this.free && level < this.store.level) this.phases.remember(level);
    super.backtrack(level);
  }

  /** While solutions come easily, a demand for twice the last gain, so that a wide range of costs is not crossed in steps of 1. */
  private aggressiveBound(): Literal | undefined {
    const cost = this.compiled.cost;
    if (!this.free || this.streak < STREAK || cost.fixed) return undefined;
    return cost.atMost(cost.max - Math.min(2 ** (this.streak - STREAK), Math.ceil((cost.max - cost.min) / 2)));
  }

  private restart(): void {
    this.backtrack(0);
    this.streak = 0;
    this.style = STYLES[++this.restarts % STYLES.length];
    this.restartAt = this.failures + RUN_UNIT * luby(++this.runs[this.style]);
  }
}
