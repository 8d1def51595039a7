import type { Work, WorkMeter } from "@puzzled/runtime";
import type { Expression, Model } from "../../model/types.js";
import { asDriven, sumsAtMostZero } from "../decoding/analysis.js";
import type { InlinedModel } from "../decoding/inlined-model.js";
import { asDifference, type Linearizer } from "../decoding/linearizer.js";
import type { ArcEncoding } from "./encoding.js";

/** A degree constraint: exactly one of its flags is set. */
interface Group {
  readonly condition: Expression;
  readonly flags: readonly number[];
}

const DEPOT = 0;
const NONE = -1;

/**
 * Finds the formulation of Miller, Tucker and Zemlin (1960): a 0/1 flag for each arc, one arc out of and one into each
 * customer, and a quantity that grows along every arc between customers. That quantity shows which two degree
 * constraints belong to the same customer. An arc that lacks a customer at one end has the depot there.
 */
export function* arcFlagEncoding(
  inlined: InlinedModel,
  linearizer: Linearizer,
  meter: WorkMeter,
): Work<ArcEncoding | undefined> {
  const { model, conditions } = inlined;
  const groupsOf = new Map<number, Group[]>();
  const isFlag = new Uint8Array(model.variableCount);
  for (const condition of conditions) {
    const flags = flagsOfDegreeConstraint(condition, model);
    const group = { condition, flags };
    for (const flag of flags) {
      groupsOf.set(flag, [...(groupsOf.get(flag) ?? []), group]);
      isFlag[flag] = 1;
    }
    if (meter.spend(10 + 10 * flags.length)) yield;
  }

  // For each quantity, the groups that are common to all the arcs that leave it, and to all that enter it.
  const leaving = new Map<number, Group[]>();
  const entering = new Map<number, Group[]>();
  const { evaluator } = linearizer;
  for (const condition of groupsOf.size > 0 ? conditions : []) {
    const driven = asDriven(condition, isFlag);
    if (meter.spend(20 + evaluator.takeWork())) yield;
    if (driven === undefined) continue;
    const groups = groupsOf.get(driven.driver) ?? [];
    const narrow = (common: Map<number, Group[]>, quantity: number): unknown =>
      common.set(
        quantity,
        (common.get(quantity) ?? groups).filter((group) => groups.includes(group)),
      );
    evaluator.assume(driven.driver, 1);
    linearizer.imply(condition, (inequality) => {
      const difference = asDifference(inequality);
      if (difference === undefined || difference.gap <= 0) return;
      narrow(leaving, difference.from);
      narrow(entering, difference.to);
    });
    evaluator.retract();
  }

  const tails = new Map<Group, number>();
  const heads = new Map<Group, number>();
  for (const [quantity, out] of leaving) {
    const into = entering.get(quantity);
    if (out.length !== 1 || into?.length !== 1 || tails.has(out[0]) || heads.has(into[0])) continue;
    tails.set(out[0], tails.size + 1);
    heads.set(into[0], tails.size);
  }
  const size = tails.size + 1;
  if (size < 4 || size * size > 16 * groupsOf.size) return undefined;
  const flags = new Int32Array(size * size).fill(NONE);
  let isSingleTour = false;
  for (const [flag, groups] of groupsOf) {
    const nodeIn = (nodes: Map<Group, number>): number =>
      groups.reduce((node, group) => nodes.get(group) ?? node, DEPOT);
    const arc = nodeIn(tails) * size + nodeIn(heads);
    if (flags[arc] !== NONE) return undefined;
    flags[arc] = flag;
    isSingleTour ||= groups.some((group) => !tails.has(group) && !heads.has(group));
    if (meter.spend(10)) yield;
  }
  const structural = new Set([...tails.keys(), ...heads.keys()].map(({ condition }) => condition));
  return new ArcFlags(size, flags, new Array<number>(isSingleTour ? 1 : size - 1).fill(DEPOT), structural);
}

/** The flags of `Σ flags = 1`, or none for any other condition. */
function flagsOfDegreeConstraint(condition: Expression, { min, max }: Model): number[] {
  if (condition.op !== "eq") return [];
  const [terms] = sumsAtMostZero(condition);
  const flags: number[] = [];
  let unit = 0;
  let constant = 0;
  for (const { coefficient, expression } of terms) {
    if (expression.op === "constant") constant += coefficient * expression.value;
    else if (expression.op !== "variable" || min[expression.variable] !== 0 || max[expression.variable] !== 1)
      return [];
    else if (flags.push(expression.variable) === 1) unit = coefficient;
    else if (coefficient !== unit) return [];
  }
  return constant === -unit ? flags : [];
}

class ArcFlags implements ArcEncoding {
  readonly isOptional = false;
  readonly forbidsSubtours = false;
  readonly variables: number[];
  private readonly arcs = new Map<number, number>();

  constructor(
    readonly size: number,
    /** Each arc's variable, or NONE. */
    private readonly flags: Int32Array,
    readonly depots: readonly number[],
    readonly structural: ReadonlySet<Expression>,
  ) {
    flags.forEach((flag, arc) => {
      if (flag !== NONE) this.arcs.set(flag, arc);
    });
    this.variables = [...this.arcs.keys()];
  }

  allows(from: number, to: number): boolean {
    return from === to ? from === DEPOT : this.flags[from * this.size + to] !== NONE;
  }

  arcsOf(variable: number, value = 1): number[] {
    const arc = this.arcs.get(variable);
    return arc === undefined || value !== 1 || arc % (this.size + 1) === 0 ? [] : [arc];
  }

  use(from: number, to: number, set: (variable: number, value: number) => void): void {
    const flag = this.flags[from * this.size + to];
    if (from !== to && flag !== NONE) set(flag, 1);
  }

  clear(values: Int32Array): void {
    for (const flag of this.variables) values[flag] = 0;
  }

  successorsOf(node: number, values: Int32Array): number[] {
    const successors: number[] = [];
    for (let next = 0; next < this.size; next++)
      if (next !== node && values[this.flags[node * this.size + next]] === 1) successors.push(next);
    return successors;
  }

  reversed(): undefined {
    return undefined;
  }
}
