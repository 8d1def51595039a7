import type { Work, WorkMeter } from "@puzzled/runtime";
import { violationOf } from "../../check/violation.js";
import { domainSize, inDomain } from "../../model/domain.js";
import { variablesIn, variablesOf } from "../../model/scope.js";
import type { Constraint, Expression } from "../../model/types.js";
import type { InlinedModel } from "../decoding/inlined-model.js";
import type { Linearizer } from "../decoding/linearizer.js";
import { UnionFind } from "../union-find.js";
import type { Activities } from "./activities.js";

/**
 * How some activities are carried out: on which machine, for how long, or whether at all. Each mode is a combination of
 * values for the variables. An activity with nothing to choose has a choice of one mode and no variables.
 */
export interface Choice {
  readonly activities: readonly number[];
  readonly variables: readonly number[];
  readonly modes: readonly (readonly number[])[];
}

/** A condition or a table, with the activities that it mentions and its other variables. */
export interface Scoped<Statement = Expression> {
  readonly statement: Statement;
  readonly activities: readonly number[];
  readonly others: readonly number[];
}

const MAX_MODES = 128;
const MAX_TRIES = 20_000;
/** How many steps from a duration or a demand a variable may be, and still be part of its choice. */
const MAX_LINKS = 3;

export function scopeOf<Statement>(
  statement: Statement,
  variables: Int32Array,
  { activityOf }: Activities,
): Scoped<Statement> {
  const all = [...variables];
  const activities = [...new Set(all.map((variable) => activityOf[variable]))].filter((activity) => activity >= 0);
  return { statement, activities, others: all.filter((variable) => activityOf[variable] < 0) };
}

/** Undefined if some choice has no mode, or too many. */
export function* findChoices(
  inlined: InlinedModel,
  activities: Activities,
  conditions: readonly Scoped[],
  linearizer: Linearizer,
  meter: WorkMeter,
): Work<Choice[] | undefined> {
  const { model } = inlined;
  const isFree = (variable: number): boolean => inlined.expressionOf(variable).op === "variable";
  const tables = inlined.otherConstraints
    .filter((rule) => rule.kind === "table" && rule.weight === 0 && rule.variables.every(isFree))
    .map((rule) => scopeOf(rule, variablesOf(rule), activities));
  const timeless = [...conditions, ...tables].filter((scoped) => scoped.activities.length === 0);
  const { owners, shared } = yield* findOwners(activities, conditions, meter);
  const choiceOf = (variable: number): number => (owners[variable] < 0 ? -1 : shared.find(owners[variable]));
  /** The one choice that all the owned variables of a statement belong to, or -1. */
  const soleChoice = ({ others }: Scoped<unknown>): number => {
    const [choice, another] = new Set(others.map(choiceOf).filter((owner) => owner >= 0));
    return another === undefined ? (choice ?? -1) : -1;
  };
  for (let links = 0; links < MAX_LINKS; links++) {
    const claims = new Map<number, number>();
    for (const scoped of timeless) {
      const choice = soleChoice(scoped);
      for (const variable of choice < 0 ? [] : scoped.others)
        if (owners[variable] < 0) claims.set(variable, (claims.get(variable) ?? choice) === choice ? choice : -1);
      if (meter.spend(10 + 4 * scoped.others.length)) yield;
    }
    for (const [variable, choice] of claims) owners[variable] = choice;
  }

  const parts = activities.variables.map(() => ({
    activities: [] as number[],
    variables: [] as number[],
    local: [] as (Expression | Constraint)[],
  }));
  for (let activity = 0; activity < parts.length; activity++) parts[shared.find(activity)].activities.push(activity);
  for (let variable = 0; variable < model.variableCount; variable++)
    parts[choiceOf(variable)]?.variables.push(variable);
  for (const scoped of timeless)
    if (scoped.others.every((variable) => owners[variable] >= 0))
      parts[soleChoice(scoped)]?.local.push(scoped.statement);
  const choices: Choice[] = [];
  const values = model.min.slice();
  for (const { activities: members, variables, local } of parts) {
    if (members.length === 0) continue;
    variables.sort((a, b) => domainSize(model, a) - domainSize(model, b));
    const modes = yield* listModes(inlined, variables, local, values, linearizer, meter);
    if (modes === undefined || modes.length === 0) return undefined;
    choices.push({ activities: members, variables, modes });
  }
  return choices;
}

/**
 * A variable in a task's duration or demand belongs to the task's activity, and activities that share one choose
 * together. Any other variable belongs to an activity if that alone is in all the conditions where it meets a time.
 */
function* findOwners(
  activities: Activities,
  conditions: readonly Scoped[],
  meter: WorkMeter,
): Work<{ owners: Int32Array; shared: UnionFind }> {
  const owners = new Int32Array(activities.activityOf.length).fill(-1);
  const shared = new UnionFind(activities.variables.length);
  for (const { activity, duration, demand } of activities.resources.flatMap(({ tasks }) => tasks)) {
    for (const variable of [...variablesIn(duration), ...variablesIn(demand)]) {
      if (owners[variable] >= 0) shared.unite(activity, owners[variable]);
      owners[variable] = activity;
    }
    if (meter.spend(30)) yield;
  }
  const common = new Map<number, readonly number[]>();
  for (const { activities: met, others } of conditions) {
    for (const variable of met.length === 1 || met.length === 2 ? others : [])
      common.set(
        variable,
        (common.get(variable) ?? met).filter((activity) => met.includes(activity)),
      );
    if (meter.spend(2 + 4 * others.length)) yield;
  }
  // A variable that meets a single time, such as a flag for being late, is better derived from that time than chosen.
  const isBetweenTimes = new Set(conditions.flatMap(({ activities: met, others }) => (met.length === 2 ? others : [])));
  for (const [variable, met] of common)
    if (owners[variable] < 0 && met.length === 1 && isBetweenTimes.has(variable)) owners[variable] = met[0];
  return { owners, shared };
}

/** Backtracking over the variables of one choice. `values` is scratch. */
function* listModes(
  { model }: InlinedModel,
  variables: readonly number[],
  local: readonly (Expression | Constraint)[],
  values: Int32Array,
  linearizer: Linearizer,
  meter: WorkMeter,
): Work<number[][] | undefined> {
  const { evaluator } = linearizer;
  const conditions = local.filter((statement) => "op" in statement);
  const tables = local.filter((statement) => "kind" in statement);
  const modes: number[][] = [];
  let tries = 0;
  function* extend(depth: number): Work {
    if (conditions.some((condition) => evaluator.valueOf(condition) === 0)) return;
    if (depth === variables.length) {
      if (tables.every((table) => violationOf(table, values) === 0))
        modes.push(variables.map((variable) => values[variable]));
      return;
    }
    const variable = variables[depth];
    let [low, high] = [model.min[variable], model.max[variable]];
    for (const condition of high - low > 1 ? conditions : []) {
      linearizer.imply(condition, ({ size, variables: [only], coefficients: [coefficient], constant }) => {
        if (size !== 1 || only !== variable) return;
        if (coefficient > 0) high = Math.min(high, Math.floor(-constant / coefficient));
        else low = Math.max(low, Math.ceil(-constant / coefficient));
      });
    }
    for (let value = low; value <= high && ++tries <= MAX_TRIES && modes.length <= MAX_MODES; value++) {
      if (!inDomain(model, variable, value)) continue;
      values[variable] = value;
      evaluator.assume(variable, value);
      yield* extend(depth + 1);
      evaluator.retract(depth);
      if (meter.spend(20 + evaluator.takeWork())) yield;
    }
  }
  if (variables.length > MAX_MODES) return undefined;
  yield* extend(0);
  return tries > MAX_TRIES || modes.length > MAX_MODES ? undefined : modes;
}
