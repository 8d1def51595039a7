import type { Work } from "@puzzled/runtime";
import { ModelAssembler } from "../../../engine/model/assemble.js";
import { isCondition } from "../../../engine/model/bounds.js";
import { sortedSet } from "../../../engine/model/domain.js";
import { binary, constant } from "../../../engine/model/expressions.js";
import { variablesIn } from "../../../engine/model/scope.js";
import type { Expression, Model } from "../../../engine/model/types.js";
import type { MemoryAccount } from "../../../engine/spec/memory-account.js";
import { fitsInt32 } from "../constants.js";
import { COST } from "../costs.js";
import { comparison, differenceOf, expressionOf, isPlainDifference, not } from "../predicates/lowering.js";
import type { Computation, Linear, Meaning } from "../predicates/meaning.js";
import { conditionOf, meaningOf } from "../predicates/resolve.js";
import { type Goal, type Output, type Program, Variable } from "../program.js";
import { Aliases, Contradiction } from "./aliases.js";
import { chooseDefinitions } from "./definitions.js";
import { type Disequality, rulesForDisequalities } from "./disequalities.js";
import { inferBounds } from "./infer-bounds.js";
import { ModelOperands } from "./operands.js";
import { applyAnnotation } from "./search-annotations.js";
import { simplify } from "./simplify.js";
import { atItem, type Statement } from "./statement.js";

/** A FlatZinc program as a model, with what it takes to report on it. */
export interface Translation {
  readonly model: Model;
  readonly outputs: readonly (Output & { readonly expressions: readonly Expression[] })[];
  /** The variables that have no bound on one side or both. They range as far as ±MAX_VALUE. */
  readonly unbounded: readonly string[];
  /** Whether all that is missing is a bound on how bad the objective may get, which cannot hide a better solution. */
  readonly isOptimumBounded: boolean;
  /** The variables whose bounds were cut to ±MAX_VALUE. If there are any, a search of the model proves nothing. */
  readonly truncated: readonly string[];
}

export function* translate(program: Program, memory: MemoryAccount): Work<Translation> {
  const statements: Statement[] = [];
  yield* memory.each(program.calls, COST.pass, (call) => {
    statements.push({ call, meaning: atItem(call, () => meaningOf(call)) });
  });
  try {
    const aliases = new Aliases(program.variables);
    const remaining = yield* simplify(statements, aliases, memory);
    yield* inferBounds(remaining, aliases, memory);
    const definitions = yield* chooseDefinitions(remaining, program.goal.objective?.term, aliases, memory);
    return yield* new Translator(aliases, definitions, memory).translate(program, remaining);
  } catch (error) {
    if (!(error instanceof Contradiction)) throw error;
    const assembler = new ModelAssembler();
    assembler.add({ kind: "expression", expression: constant(0) });
    return { model: assembler.build(), outputs: [], unbounded: [], isOptimumBounded: true, truncated: [] };
  }
}

class Translator {
  private readonly assembler: ModelAssembler;
  private readonly operands: ModelOperands;
  private readonly disequalities: Disequality[] = [];

  constructor(
    private readonly aliases: Aliases,
    private readonly definitions: ReadonlyMap<number, Statement>,
    private readonly memory: MemoryAccount,
  ) {
    this.assembler = new ModelAssembler(memory.countWork);
    this.operands = new ModelOperands(this.assembler, aliases, memory);
  }

  *translate({ goal, outputs }: Program, statements: readonly Statement[]): Work<Translation> {
    const { assembler, operands, memory, definitions } = this;
    yield* operands.declareAll(definitions);
    const defining = new Set<Statement>();
    yield* memory.each([...definitions.keys()], COST.item, (root) => {
      const statement = definitions.get(root) as Statement;
      defining.add(statement);
      atItem(statement.call, () => operands.define(root, this.definitionOf(root, statement.meaning)));
    });
    yield* memory.each(statements, 0, (statement) => {
      if (defining.has(statement)) return;
      memory.charge(COST.item);
      atItem(statement.call, () => this.post(statement.meaning));
    });
    yield* memory.each(yield* rulesForDisequalities(this.disequalities, memory), 0, (rule) => assembler.add(rule));

    for (const annotation of goal.annotations) applyAnnotation(annotation, assembler, operands);
    const { objective } = goal;
    if (objective) {
      atItem({ name: "solve", line: goal.line }, () =>
        assembler.optimize(objective.direction, operands.at(objective.term)),
      );
    }
    const shown = outputs.map((output) => ({ ...output, expressions: output.terms.map(operands.at) }));
    const everyShown: Expression = { op: "max", operands: shown.flatMap(({ expressions }) => expressions) };
    assembler.distinctOn = sortedSet(variablesIn(everyShown));
    return {
      model: assembler.build(),
      outputs: shown,
      unbounded: operands.unbounded.map(({ name }) => name),
      isOptimumBounded: operands.unbounded.every((each) => this.isBoundedObjective(each, goal)),
      truncated: operands.truncated.map(({ name }) => name),
    };
  }

  private isBoundedObjective({ index }: Variable, { objective }: Goal): boolean {
    if (!(objective?.term instanceof Variable) || this.aliases.rootOf(objective.term) !== index) return false;
    const { min, max } = this.aliases.domainOf(index);
    return fitsInt32(objective.direction === "minimize" ? min : max);
  }

  private definitionOf(root: number, meaning: Meaning): Expression {
    if (meaning.form === "computation") return meaning.value(this.operands.at);
    if (meaning.form !== "linear") throw new Error(`a ${meaning.form} defines nothing`);
    const position = meaning.terms.findIndex((term) => term instanceof Variable && this.aliases.rootOf(term) === root);
    // With x's coefficient made -1, the other terms less the constant equal x.
    const sign = -meaning.coefficients[position];
    const others: Linear = {
      ...meaning,
      coefficients: meaning.coefficients.toSpliced(position, 1).map((coefficient) => sign * coefficient),
      terms: meaning.terms.toSpliced(position, 1),
      constant: sign * meaning.constant,
    };
    return expressionOf(differenceOf(others, this.operands.at));
  }

  private post(meaning: Meaning): void {
    if (meaning.form === "global") this.assembler.add(meaning.rule(this.operands));
    else if (meaning.form === "linear") this.postLinear(meaning);
    else if (meaning.form === "computation") this.postComputation(meaning);
    else this.require(conditionOf(meaning, this.operands.at));
  }

  private postLinear(linear: Linear): void {
    const { relation } = linear;
    const difference = differenceOf(linear, this.operands.at);
    const variables = difference.operands.map((operand) => (operand.op === "variable" ? operand.variable : -1));
    if (variables.includes(-1)) this.require(comparison(difference, relation));
    else if (
      relation === "ne" &&
      isPlainDifference(difference) &&
      this.canShift(variables[0], variables[1], difference.constant)
    ) {
      const first = difference.coefficients[0] === 1 ? 0 : 1;
      this.disequalities.push({ a: variables[first], b: variables[1 - first], gap: 0 - difference.constant });
    } else {
      this.assembler.add({
        kind: "linear",
        variables: new Int32Array(variables),
        coefficients: new Float64Array(difference.coefficients),
        relation,
        constant: 0 - difference.constant,
      });
    }
  }

  /** Whether two variables are distinct, and could stand in an all-different with this offset. */
  private canShift(a: number, b: number, offset: number): boolean {
    const { min, max } = this.assembler;
    return a !== b && fitsInt32(Math.max(-min[a], max[a], -min[b], max[b]) + Math.abs(offset));
  }

  private postComputation({ value, result }: Computation): void {
    const left = value(this.operands.at);
    const right = this.operands.at(result);
    if (right.op === "constant" && isCondition(right, this.assembler) && isCondition(left, this.assembler)) {
      this.require(right.value === 1 ? left : not(left));
    } else this.require(binary("eq", left, right));
  }

  private require(expression: Expression): void {
    this.assembler.add({ kind: "expression", expression });
  }
}
