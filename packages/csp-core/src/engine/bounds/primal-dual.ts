import { type LinearProgram, OBJECTIVE_ROW } from "./linear-program.js";

/**
 * Solves a linear program approximately by the primal-dual hybrid gradient method, with diagonal step sizes (Pock and
 * Chambolle, 2011), and with restarts and a primal weight as in PDLP (Applegate and others, 2021). It needs only products
 * with the matrix. If the program has no solution, its multipliers grow along a proof of that.
 */
export class PrimalDual {
  /** A multiplier for each row, at least 0. The objective's is always 1. */
  readonly multipliers: Float64Array;
  /** How much the multipliers rose between the last two restarts. The objective's is 0. */
  readonly drift: Float64Array;
  private readonly shares: Float64Array;
  /** Both kinds of value at the last restart, and their sums since. */
  private readonly anchors: [shares: Float64Array, multipliers: Float64Array];
  private readonly sums: [shares: Float64Array, multipliers: Float64Array];
  private rounds = 0;
  private readonly rowSteps: Float64Array;
  private readonly blockSteps: Float64Array;
  /** Each row's greatest coefficient. */
  readonly rowScales: Float64Array;
  private readonly activities: Float64Array;
  private readonly moved: Float64Array;
  /** How large the multipliers are beside the shares. Dual steps are this much longer, and primal steps this much shorter. */
  private weight: number;

  constructor(private readonly program: LinearProgram) {
    const { constants, blockStarts, columnStarts, rows, coefficients } = program;
    const byRow = (): Float64Array => new Float64Array(constants.length);
    const byColumn = (): Float64Array => new Float64Array(columnStarts.length - 1);
    [this.multipliers, this.drift, this.rowSteps, this.rowScales, this.activities] = [
      byRow(),
      byRow(),
      byRow(),
      byRow(),
      byRow(),
    ];
    [this.shares, this.moved] = [byColumn(), byColumn()];
    this.sums = [byColumn(), byRow()];
    this.blockSteps = new Float64Array(blockStarts.length - 1);
    const { rowScales, rowSteps } = this;
    for (let entry = 0; entry < rows.length; entry++) {
      rowScales[rows[entry]] = Math.max(rowScales[rows[entry]], Math.abs(coefficients[entry]));
      rowSteps[rows[entry]] += Math.abs(coefficients[entry]);
    }
    for (let row = 0; row < constants.length; row++) {
      rowScales[row] ||= 1;
      rowSteps[row] = 1 / (rowScales[row] * (rowSteps[row] || 1));
    }
    for (let block = 0; block + 1 < blockStarts.length; block++) {
      let heaviest = 1;
      for (let column = blockStarts[block]; column < blockStarts[block + 1]; column++) {
        let weight = 0;
        for (let entry = columnStarts[column]; entry < columnStarts[column + 1]; entry++)
          if (rows[entry] !== OBJECTIVE_ROW) weight += Math.abs(coefficients[entry]) / rowScales[rows[entry]];
        heaviest = Math.max(heaviest, weight);
        this.shares[column] = 1 / (blockStarts[block + 1] - blockStarts[block]);
      }
      this.blockSteps[block] = 1 / heaviest;
    }
    this.multipliers[OBJECTIVE_ROW] = 1;
    this.weight = rowScales[OBJECTIVE_ROW];
    this.anchors = [this.shares.slice(), this.multipliers.slice()];
  }

  /** Moves the shares down their reduced costs, and then the multipliers up their rows' excess. */
  iterate(): void {
    const { constants, blockStarts, columnStarts, rows, coefficients } = this.program;
    const { shares, moved, multipliers, activities, blockSteps, rowSteps, weight } = this;
    const [shareSums, multiplierSums] = this.sums;
    activities.set(constants);
    for (let block = 0; block < blockSteps.length; block++) {
      const from = blockStarts[block];
      const to = blockStarts[block + 1];
      const step = blockSteps[block] / weight;
      for (let column = from; column < to; column++) {
        let cost = 0;
        for (let entry = columnStarts[column]; entry < columnStarts[column + 1]; entry++)
          cost += coefficients[entry] * multipliers[rows[entry]];
        moved[column] = shares[column] - step * cost;
      }
      const level = simplexLevel(moved, from, to);
      for (let column = from; column < to; column++) {
        const share = Math.max(0, moved[column] - level);
        const extrapolated = 2 * share - shares[column];
        shares[column] = share;
        shareSums[column] += share;
        if (extrapolated === 0) continue;
        for (let entry = columnStarts[column]; entry < columnStarts[column + 1]; entry++)
          activities[rows[entry]] += coefficients[entry] * extrapolated;
      }
    }
    for (let row = OBJECTIVE_ROW + 1; row < constants.length; row++) {
      multipliers[row] = Math.max(0, multipliers[row] + weight * rowSteps[row] * activities[row]);
      multiplierSums[row] += multipliers[row];
    }
    this.rounds++;
  }

  /** Goes on from the average of the iterates since the last restart, which circle the optimum. */
  restart(): void {
    const { shares, multipliers, drift, rowScales, rounds } = this;
    let primal = 0;
    let dual = 0;
    for (let column = 0; column < shares.length; column++) {
      shares[column] = this.sums[0][column] / rounds;
      primal += (shares[column] - this.anchors[0][column]) ** 2;
    }
    for (let row = OBJECTIVE_ROW + 1; row < multipliers.length; row++) {
      multipliers[row] = this.sums[1][row] / rounds;
      const change = multipliers[row] - this.anchors[1][row];
      drift[row] = Math.max(0, change);
      dual += (change * rowScales[row]) ** 2;
    }
    if (primal > 1e-16 && dual > 1e-16)
      this.weight *= Math.max(0.5, Math.min(2, (Math.sqrt(dual / primal) / this.weight) ** 0.5));
    this.anchors[0].set(shares);
    this.anchors[1].set(multipliers);
    for (const sums of this.sums) sums.fill(0);
    this.rounds = 0;
  }

  /** The objective at the present shares, and the most that they break a row by, in units of its greatest coefficient. */
  primalState(): { objective: number; excess: number } {
    const { constants, columnStarts, rows, coefficients } = this.program;
    const { shares, activities, rowScales } = this;
    activities.set(constants);
    for (let column = 0; column < shares.length; column++) {
      for (let entry = columnStarts[column]; entry < columnStarts[column + 1]; entry++)
        activities[rows[entry]] += coefficients[entry] * shares[column];
    }
    let excess = 0;
    for (let row = OBJECTIVE_ROW + 1; row < constants.length; row++)
      excess = Math.max(excess, activities[row] / rowScales[row]);
    return { objective: activities[OBJECTIVE_ROW], excess };
  }
}

/** The amount to take from each value so that those which stay positive add up to 1 (Michelot, 1986). */
function simplexLevel(values: Float64Array, from: number, to: number): number {
  let level = -Infinity;
  for (let kept = to - from + 1; ; ) {
    let sum = 0;
    let count = 0;
    for (let i = from; i < to; i++) {
      if (!(values[i] > level)) continue;
      sum += values[i];
      count++;
    }
    if (count >= kept || count === 0) return level;
    kept = count;
    level = (sum - 1) / count;
  }
}
