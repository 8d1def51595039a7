import { WeightedScheduler } from "@puzzled/runtime";

/** The share of the work that is spread by the arms' priors, so that an arm which starts to pay is noticed. */
const EXPLORATION = 0.2;
/** What an arm remembers of its past after each pull. */
const MEMORY = 0.97;

/** Divides work among arms in proportion to their recent reward per unit of work. */
export class Bandit<Arm> {
  private readonly scheduler = new WeightedScheduler<Arm>();
  private readonly records = new Map<Arm, { reward: number; work: number; prior: number }>();

  /** An arm's prior is its weight while nothing has paid. */
  constructor(arms: readonly Arm[], priorOf: (arm: Arm) => number = () => 1) {
    const total = arms.reduce((sum, arm) => sum + priorOf(arm), 0);
    for (const arm of arms.toSorted((a, b) => priorOf(b) - priorOf(a))) {
      this.scheduler.add(arm);
      this.records.set(arm, { reward: 0, work: 1, prior: priorOf(arm) / total });
    }
  }

  /** Undefined when there are no arms. */
  next(): Arm | undefined {
    return this.scheduler.next();
  }

  record(arm: Arm, work: number, reward: number): void {
    const record = this.records.get(arm);
    if (record === undefined) return;
    record.reward = MEMORY * record.reward + reward;
    record.work = MEMORY * record.work + work;
    let rates = 0;
    for (const other of this.records.values()) rates += other.reward / other.work;
    const earned = rates > 0 ? record.reward / record.work / rates : record.prior;
    this.scheduler.charge(arm, work, EXPLORATION * record.prior + (1 - EXPLORATION) * earned);
  }
}
