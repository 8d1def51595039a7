import type { Work, WorkMeter } from "@puzzled/runtime";
import { isCondition, type Ranges } from "../../model/bounds.js";
import { rangesOf } from "../../model/domain.js";
import { binary, constant, sum, variable as variableNode } from "../../model/expressions.js";
import { childrenOf } from "../../model/scope.js";
import type { Constraint, Expression, Model } from "../../model/types.js";
import { PartialEvaluator } from "./partial-evaluator.js";

/** A model in which each derived variable is replaced by its definition, so expressions mention only free variables. */
export interface InlinedModel {
  readonly model: Model;
  /** All must be true: the hard linear and expression constraints, and the domains of the derived variables. */
  readonly conditions: readonly Expression[];
  /** The other hard constraints, and all soft ones. They may still name derived variables. */
  readonly otherConstraints: readonly Constraint[];
  /** The objective, negated when maximising. */
  readonly cost: Expression;
  /** About how many nodes are visited in evaluating the conditions and the cost. */
  readonly size: number;
  expressionOf(variable: number): Expression;
}

interface Inlined<T = Expression> {
  readonly result: T;
  /** How many nodes an evaluation visits, at most. */
  readonly size: number;
  readonly depth: number;
}

/** Evaluation is recursive, and an expression that is used twice is evaluated twice. These keep both in check. */
const MAX_DEPTH = 600;
const MAX_EXPRESSION_SIZE = 200_000;
const MAX_GROWTH = 30;

/** One expression is handled without a pause, so its length is limited. */
const MAX_NODES_AT_ONCE = 90_000;

const BLOATED = 4;
const FREE_SIZE = 5000;

const BYTES_PER_NODE = 48;
const WORK_PER_NODE = 8;

/** Undefined if the model's definitions nest too deeply, or are shared too much, to be written out. */
export function* inlineDefinitions(
  model: Model,
  meter: WorkMeter,
  reserve: (bytes: number) => void,
): Work<InlinedModel | undefined> {
  const inliner = new Inliner(model);
  const evaluator = new PartialEvaluator(model, 4096);
  const conditions: Expression[] = [];
  const otherConstraints: Constraint[] = [];
  let size = 0;
  let reservedNodes = 0;
  const isWithinLimits = (): boolean => {
    meter.steps += WORK_PER_NODE * (1 + inliner.nodes - reservedNodes);
    reserve(BYTES_PER_NODE * (inliner.nodes - reservedNodes));
    reservedNodes = inliner.nodes;
    return !inliner.isTooLarge && size <= MAX_EXPRESSION_SIZE + MAX_GROWTH * inliner.nodes;
  };
  const require = (inlined: Inlined): void => {
    size += inlined.size;
    if (!inliner.isTooLarge) splitConjunction(inlined.result, model, conditions);
  };

  for (const { variable, expression } of model.definitions) {
    inliner.define(variable, expression);
    if (inliner.isTooLarge) return undefined;
    evaluator.bound(expression);
    for (const condition of domainConditions(model, variable, evaluator)) require(inliner.inline(condition));
    if (!isWithinLimits()) return undefined;
    if (meter.spend(evaluator.takeWork())) yield;
  }
  for (const constraint of model.constraints) {
    const isLong = constraint.kind === "linear" && constraint.variables.length > MAX_NODES_AT_ONCE / 4;
    const condition = constraint.weight === 0 && !isLong ? asCondition(constraint) : undefined;
    const inlined = condition && inliner.inline(condition);
    // Many constraints may name one large definition, such as a makespan. They are then only checked, and not read.
    const isBloated =
      inlined && inlined.size > BLOATED * (inliner.nodes - reservedNodes) && size > FREE_SIZE + BLOATED * inliner.nodes;
    if (inlined && !isBloated) require(inlined);
    else otherConstraints.push(constraint);
    if (!isWithinLimits()) return undefined;
    if (meter.sliceIsOver()) yield;
  }
  const { objective } = model;
  const cost = inliner.inline(
    objective ? sum([objective.expression], [objective.direction === "minimize" ? 1 : -1]) : constant(0),
  );
  if (!isWithinLimits()) return undefined;
  const expressionOf = (variable: number): Expression => inliner.inline(variableNode(variable)).result;
  return { model, conditions, otherConstraints, cost: cost.result, size: size + cost.size, expressionOf };
}

/** What keeps a derived variable in its domain, given the bounds of its definition. */
function domainConditions(model: Model, variable: number, { min, max }: PartialEvaluator): Expression[] {
  const node = variableNode(variable);
  const set = model.setIndex[variable];
  if (set >= 0) return [{ op: "in", operand: node, ranges: rangesOf(model.sets[set]) }];
  return [
    ...(min < model.min[variable] ? [binary("le", constant(model.min[variable]), node)] : []),
    ...(max > model.max[variable] ? [binary("le", node, constant(model.max[variable]))] : []),
  ];
}

export function asCondition(rule: Constraint): Expression | undefined {
  if (rule.kind !== "linear") return rule.kind === "expression" ? rule.expression : undefined;
  const { variables, coefficients, relation, constant: limit } = rule;
  const total = sum(Array.from(variables, variableNode), Array.from(coefficients));
  return relation === "ge" ? binary("le", constant(limit), total) : binary(relation, total, constant(limit));
}

/** Splits `a and b`, and also `guard -> a and b`, into a condition for each part. */
function splitConjunction(condition: Expression, ranges: Ranges, parts: Expression[]): void {
  if (condition.op === "and") {
    for (const operand of condition.operands) splitConjunction(operand, ranges, parts);
  } else if (condition.op === "le" && condition.right.op === "and" && isCondition(condition.left, ranges)) {
    for (const operand of condition.right.operands) parts.push(binary("le", condition.left, operand));
  } else if (condition.op === "or" && condition.operands.length === 2) {
    const [guard, body] = condition.operands[0].op === "and" ? condition.operands.toReversed() : condition.operands;
    if (body.op !== "and" || guard.op === "and") parts.push(condition);
    else for (const operand of body.operands) parts.push({ op: "or", operands: [guard, operand] });
  } else parts.push(condition);
}

class Inliner {
  nodes = 0;
  isTooLarge = false;
  private nodeLimit = 0;
  private readonly definitions = new Map<number, Inlined>();
  /** Many `element` expressions choose from one list, which is then copied once. */
  private readonly lists = new Map<readonly Expression[], Inlined<readonly Expression[]>>();

  constructor(private readonly model: Model) {}

  define(variable: number, expression: Expression): void {
    this.definitions.set(variable, this.inline(expression));
  }

  inline(expression: Expression): Inlined {
    this.nodeLimit = this.nodes + MAX_NODES_AT_ONCE;
    return this.inlineNode(expression);
  }

  private inlineNode(expression: Expression): Inlined {
    const { length } = "operands" in expression && !this.lists.has(expression.operands) ? expression.operands : [];
    this.isTooLarge ||= ++this.nodes + length > this.nodeLimit;
    if (this.isTooLarge) return { result: expression, size: 1, depth: 1 };
    if (expression.op === "variable") {
      const { variable } = expression;
      const { min, max } = this.model;
      const leaf = min[variable] === max[variable] ? constant(min[variable]) : expression;
      return this.definitions.get(variable) ?? { result: leaf, size: 1, depth: 1 };
    }
    const inlined = expression.op === "element" ? this.inlineElement(expression) : this.inlineOperator(expression);
    this.isTooLarge ||= inlined.depth > MAX_DEPTH || inlined.size > MAX_EXPRESSION_SIZE;
    return inlined;
  }

  private inlineOperator(expression: Expression): Inlined {
    const originals = childrenOf(expression);
    const children = originals.map((child) => this.inlineNode(child));
    const results = children.map(({ result }) => result);
    return {
      result: results.every((result, i) => result === originals[i]) ? expression : withChildren(expression, results),
      size: children.reduce((total, { size }) => total + size, 1),
      depth: children.reduce((most, { depth }) => Math.max(most, depth), 0) + 1,
    };
  }

  private inlineElement(expression: Extract<Expression, { op: "element" }>): Inlined {
    let list = this.lists.get(expression.operands);
    if (list === undefined) {
      const operands = expression.operands.map((operand) => this.inlineNode(operand));
      list = {
        result: operands.map(({ result }) => result),
        size: operands.reduce((most, { size }) => Math.max(most, size), 0),
        depth: operands.reduce((most, { depth }) => Math.max(most, depth), 0),
      };
      this.lists.set(expression.operands, list);
    }
    const index = this.inlineNode(expression.index);
    return {
      result: { op: "element", index: index.result, first: expression.first, operands: list.result },
      size: 1 + index.size + list.size,
      depth: 1 + Math.max(index.depth, list.depth),
    };
  }
}

/** The same operator, over other children in the order of `childrenOf`. */
function withChildren(expression: Expression, children: readonly Expression[]): Expression {
  if ("left" in expression) return binary(expression.op, children[0], children[1]);
  if ("operand" in expression) return { ...expression, operand: children[0] };
  if ("index" in expression) return { ...expression, index: children[0] };
  if ("operands" in expression) return { ...expression, operands: children };
  if ("test" in expression) return { op: "if", test: children[0], ifTrue: children[1], ifFalse: children[2] };
  return expression;
}
