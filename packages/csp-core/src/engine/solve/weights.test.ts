import { WeightedScheduler } from "@puzzled/runtime";
import { expect, test } from "vitest";
import { type MemberKind, PortfolioWeights } from "./weights.js";

/** A portfolio of stand-ins. `play` gives them turns, in which `improver` lowers the cost, and returns each one's share. */
function portfolio(size = 1000, kinds: MemberKind[] = ["complete", "lns", "local"]) {
  const weights = new PortfolioWeights({ size, completeShare: 0.75, annotated: true });
  const scheduler = new WeightedScheduler<MemberKind>();
  for (const kind of kinds) scheduler.add(kind);
  let cost = 1e9;
  weights.recordSolution("complete", cost);
  return (turns: number, improver?: MemberKind) => {
    const shares: Record<string, number> = Object.fromEntries(kinds.map((kind) => [kind, 0]));
    for (let turn = 0; turn < turns; turn++) {
      const kind = scheduler.next() as MemberKind;
      weights.recordWork(kind, 250_000);
      scheduler.charge(kind, 250_000, weights.weightOf(kind));
      cost *= kind === improver ? 0.995 : 1;
      if (kind === improver) weights.recordSolution(kind, cost);
      shares[kind] += 1 / turns;
    }
    return shares;
  };
}

test("the work follows whichever member has lately improved the result, and none starves", () => {
  const play = portfolio();
  expect(play(200, "lns").lns).toBeGreaterThan(0.7);
  play(400, "local");
  const shares = play(200, "local");
  expect(shares.local).toBeGreaterThan(0.5);
  expect(Math.min(shares.complete, shares.lns)).toBeGreaterThan(0.05);
});

test("on a large model, local search is set up although another member keeps improving", () => {
  expect(portfolio(200_000)(200, "lns").local).toBeGreaterThan(0.3);
});

test("the other members get a trial beside a sequence search that keeps improving, and then give way to it", () => {
  const play = portfolio(1000, ["complete", "local", "sequence"]);
  const early = play(100, "sequence");
  expect(early.complete).toBeGreaterThan(0.25);
  expect(early.local).toBeGreaterThan(0.05);
  play(400, "sequence");
  expect(play(200, "sequence").sequence).toBeGreaterThan(0.85);
});

test("long after the last gain, the work goes to the proof", () => {
  const play = portfolio();
  play(20, "lns");
  play(1000);
  expect(play(200).complete).toBeGreaterThan(0.7);
});
