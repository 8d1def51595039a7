import type { Work } from "@puzzled/runtime";
import { isOptimization } from "../check/check.js";
import type { Model } from "../model/types.js";
import type { SearchOptions } from "../search.js";
import { BoundSearch } from "./bound-search.js";
import { type LinearProgram, OBJECTIVE_ROW } from "./linear-program.js";
import { IMPLIED, relax } from "./linear-relaxation.js";
import { PrimalDual } from "./primal-dual.js";
import { resourceLoads } from "./resource-load.js";

/** Iterations before the first restart. Each later run is a little longer. */
const FIRST_RUN = 12;
const RUN_GROWTH = 1.12;
const MAX_RESTARTS = 60;
const MAX_RESTARTS_WITHOUT_COSTS = 32;
/** Rows that are broken by less than this count as holding. */
const TOLERANCE = 1e-4;
/** Far more than doubles can lose, as a fraction of the magnitudes added, over the few million entries of a program. */
const ROUNDING_ERROR = 1e-9;
/** A proof is tried without the rows whose multiplier is below these fractions of the greatest, so that it cites fewer. */
const CUTOFFS = [0.3, 0.03, 0.003];

/**
 * Bounds the cost by machine load and then by Lagrangian relaxation, and proves impossibility by counting. The last two add up the constraints, each times a
 * multiplier, and let every variable take its cheapest value in the sum. Adding 28 days that need 22 shifts each to 30 nurses
 * who work at most 20 gives 616 ≤ 600, which refutes the roster. The multipliers come from an approximate solver, but the
 * sum is valid for any, so a poor choice gives only a weak bound.
 */
export class LinearBound extends BoundSearch {
  conflict: readonly number[] | undefined;

  constructor(
    private readonly model: Model,
    options: SearchOptions,
  ) {
    super(options);
  }

  protected *prove(): Work {
    const { meter } = this;
    const loads = yield* resourceLoads(this.model, meter);
    this.bound = loads.bound;
    const program = yield* relax(this.model, loads.inequalities, meter, this.options.reserve);
    if (program === undefined) return;
    const pass = (program.rows.length + 2 * program.columnStarts.length + program.constants.length) >> 2;
    const solver = new PrimalDual(program);
    const restarts = isOptimization(this.model) ? MAX_RESTARTS : MAX_RESTARTS_WITHOUT_COSTS;
    for (let restart = 0; restart < restarts; restart++) {
      for (let round = 0; round < FIRST_RUN * RUN_GROWTH ** restart; round++) {
        solver.iterate();
        if (meter.spend(20 + pass)) yield;
      }
      solver.restart();
      const bound = Math.ceil(lagrangian(program, solver.multipliers)) + 0;
      if (bound > this.bound && bound < Infinity) this.bound = bound;
      if (meter.spend(pass)) yield;
      for (const multipliers of [solver.drift, solver.multipliers.with(OBJECTIVE_ROW, 0)]) {
        if (meter.spend(pass)) yield;
        if (!(lagrangian(program, multipliers) > 0)) continue;
        this.conflict = citedBy(program, multipliers, solver.rowScales);
        this.bound = Infinity;
        return;
      }
      const { objective, excess } = solver.primalState();
      if (excess < TOLERANCE && objective <= this.bound + TOLERANCE) return;
    }
  }
}

/** A number that the weighted sum of the rows is at least, whatever values the variables take. */
function lagrangian(program: LinearProgram, multipliers: Float64Array): number {
  const { constants, blockStarts, columnStarts, rows, coefficients } = program;
  let total = 0;
  let magnitude = 0;
  for (let row = 0; row < constants.length; row++) {
    total += multipliers[row] * constants[row];
    magnitude += Math.abs(multipliers[row] * constants[row]);
  }
  for (let block = 0; block + 1 < blockStarts.length; block++) {
    let least = Infinity;
    for (let column = blockStarts[block]; column < blockStarts[block + 1]; column++) {
      let cost = 0;
      let size = 0;
      for (let entry = columnStarts[column]; entry < columnStarts[column + 1]; entry++) {
        const term = coefficients[entry] * multipliers[rows[entry]];
        cost += term;
        size += Math.abs(term);
      }
      least = Math.min(least, cost - ROUNDING_ERROR * size);
    }
    total += least;
    magnitude += Math.abs(least);
  }
  return total - ROUNDING_ERROR * magnitude;
}

/** The constraints that a proof of impossibility uses, in ascending order, if they are known. */
function citedBy(program: LinearProgram, multipliers: Float64Array, scales: Float64Array): number[] | undefined {
  const greatest = multipliers.reduce((most, multiplier, row) => Math.max(most, multiplier * scales[row]), 0);
  const above = (cutoff: number): Float64Array =>
    multipliers.map((multiplier, row) => (multiplier * scales[row] >= cutoff * greatest ? multiplier : 0));
  const proof = CUTOFFS.map(above).find((fewer) => lagrangian(program, fewer) > 0) ?? multipliers;
  const sources = new Set(program.sources.filter((_, row) => proof[row] > 0));
  return sources.has(IMPLIED) ? undefined : [...sources].filter((source) => source >= 0).sort((a, b) => a - b);
}
