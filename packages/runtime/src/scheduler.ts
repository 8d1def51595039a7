/**
 * Shares work among members in proportion to their weights (stride scheduling). Each member has a virtual time, which is
 * the work it has done divided by its weight. The member with the lowest runs next; on a tie, the one added first.
 */
export class WeightedScheduler<Member> {
  private readonly virtualTimes = new Map<Member, number>();

  get size(): number {
    return this.virtualTimes.size;
  }

  has(member: Member): boolean {
    return this.virtualTimes.has(member);
  }

  /**
   * A new member starts level with the one that is furthest behind, so it has no credit for the time that it was absent.
   * `headStart` is virtual time that it may use before the others run.
   */
  add(member: Member, headStart = 0): void {
    const next = this.next();
    this.virtualTimes.set(member, (next === undefined ? 0 : (this.virtualTimes.get(next) ?? 0)) - headStart);
  }

  remove(member: Member): void {
    this.virtualTimes.delete(member);
  }

  /** The member whose turn it is, among those that `isReady` accepts. */
  next(isReady?: (member: Member) => boolean): Member | undefined {
    let chosen: Member | undefined;
    let lowest = Number.POSITIVE_INFINITY;
    for (const [member, time] of this.virtualTimes) {
      if ((chosen === undefined || time < lowest) && (isReady?.(member) ?? true)) [chosen, lowest] = [member, time];
    }
    return chosen;
  }

  /** Records work that a member has done. Its weight may differ from one turn to the next. */
  charge(member: Member, work: number, weight = 1): void {
    const time = this.virtualTimes.get(member);
    if (time !== undefined) this.virtualTimes.set(member, time + work / weight);
  }
}
