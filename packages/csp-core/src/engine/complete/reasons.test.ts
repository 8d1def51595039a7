import { Random } from "@puzzled/runtime";
import { describe, expect, it } from "vitest";
import { bruteForce } from "../../test-support/brute-force.js";
import { randomModel } from "../../test-support/random-model.js";
import type { Model } from "../model/types.js";
import type { Compiled } from "./compile/compile.js";
import { CAUSE, DECISION, ENTRY, OLD_VALUE, type Store, VALUE, VIEW } from "./kernel/store.js";
import { compileAtOnce } from "./test-support/drive.js";
import { FAMILY_NAMES, roomyModel } from "./test-support/roomy-model.js";

const ROUNDS = Number(process.env.FUZZ_ROUNDS ?? 1);

/** The bounds of every view once the free variables have these values. Throws unless that settles them all. */
function extend({ engine, freeVariables, freeTerms }: Compiled, values: Int32Array): number[] {
  const store = engine.store;
  freeTerms.forEach((term, i) => {
    for (const literal of [term.atLeast(values[freeVariables[i]]), term.atMost(values[freeVariables[i]])]) {
      if (store.isTrue(literal)) continue;
      engine.choose(literal.view, literal.value);
      if (engine.propagate(Infinity) !== "stable") throw new Error(`lost the solution ${values}`);
    }
  });
  const bounds = [...store.lower.subarray(0, store.viewCount)];
  if (bounds.some((bound, view) => bound + bounds[view ^ 1] !== 0)) throw new Error(`${values} leaves a variable open`);
  if (store.level > 0) engine.backtrack(0);
  return bounds;
}

/** Throws unless the reason for an entry held before it, and implies it in every solution. */
function audit(store: Store, position: number, value: number, solutions: number[][]): void {
  const base = store.reasonsEnd;
  store.explain(position, value);
  let matching = solutions;
  for (let i = base; i < store.reasonsEnd; i += 2) {
    const [view, bound] = [store.reasons[i], store.reasons[i + 1]];
    if (store.lowerBefore(view, position) < bound) throw new Error("a reason did not hold in time");
    matching = matching.filter((solution) => solution[view] >= bound);
  }
  store.reasonsEnd = base;
  if (matching.some((solution) => solution[store.trail[position + VIEW]] < value))
    throw new Error("a reason is too weak");
}

/** Makes random decisions and audits all that follows from them. Returns the number of reasons audited. */
function auditDives(model: Model, random: Random): number {
  const expected = bruteForce(model).solutions;
  // Solving would drop the solutions that only rename values, and listing would drop soft constraints.
  const keepsEverySolution = model.constraints.every((rule) => rule.kind === "notEqual");
  const compiled = compileAtOnce(model, true, keepsEverySolution);
  if (compiled?.engine.propagate(Infinity) !== "stable") {
    expect(expected).toEqual([]);
    return 0;
  }
  const { engine } = compiled;
  const store = engine.store;
  const solutions = random
    .shuffle(expected)
    .slice(0, 400)
    .map((values) => extend(compiled, values));
  let audited = 0;
  for (let choice = 0; choice < 60; choice++) {
    const open = Array.from({ length: store.viewCount }, (_, view) => engine.term(view, 0)).filter(
      (term) => !term.fixed,
    );
    if (open.length === 0 && store.level === 0) break;
    if (open.length > 0) {
      const term = open[random.below(open.length)];
      engine.choose(term.view, term.min + 1 + Math.floor(random.fraction() * (term.span - 1)));
      engine.propagate(Infinity);
      for (let position = store.startOf(store.level); position < store.trailEnd; position += ENTRY) {
        if (store.trail[position + CAUSE] === DECISION) continue;
        audit(store, position, store.trail[position + VALUE], solutions);
        audit(store, position, store.trail[position + OLD_VALUE] + 1, solutions);
        audited++;
      }
      if (store.failed) audit(store, store.trailEnd, store.failedValue, solutions);
    }
    if (store.failed || open.length === 0) engine.backtrack(random.below(store.level));
  }
  return audited;
}

describe("every deduction follows from its reason", () => {
  const sources = [
    ...FAMILY_NAMES.map((family) => ({ family, count: 60, draw: (seed: number) => roomyModel(family, seed) })),
    { family: "mixed", count: 300, draw: randomModel },
  ];
  it.each(sources)("in $family models", { timeout: 60_000 * ROUNDS }, ({ count, draw }) => {
    let audited = 0;
    for (let seed = 0; seed < count * ROUNDS; seed++) {
      try {
        audited += auditDives(draw(seed), new Random(seed));
      } catch (cause) {
        throw new Error(`seed ${seed}`, { cause });
      }
    }
    expect(audited).toBeGreaterThan(500);
  });
});
