import type { Work } from "@puzzled/runtime";
import type { ModelAssembler } from "../../../engine/model/assemble.js";
import { boundsOf, magnitude } from "../../../engine/model/bounds.js";
import type { Domain } from "../../../engine/model/domain.js";
import { constant, sum, variable } from "../../../engine/model/expressions.js";
import { childrenOf } from "../../../engine/model/scope.js";
import { type Expression, MAX_VALUE } from "../../../engine/model/types.js";
import { overflow } from "../../../engine/model/validate.js";
import { BYTES, type MemoryAccount } from "../../../engine/spec/memory-account.js";
import { COST } from "../costs.js";
import type { IntSet } from "../int-set.js";
import { membership } from "../predicates/lowering.js";
import type { Operands } from "../predicates/meaning.js";
import { type Term, UNBOUNDED, type Variable } from "../program.js";
import type { Aliases } from "./aliases.js";
import { atItem } from "./statement.js";

/** A domain with holes is stored as a set if it has at most this many values for each end of its ranges. */
const MAX_VALUES_PER_END = 16;
/** How deep a wide variable's definition may be, and still replace it wherever it is used. */
const MAX_INLINED_DEPTH = 12;

/**
 * Maps each root of `Aliases` to an expression of the model. Most roots become variables. One that is too wide for 32 bits is replaced by its
 * definition, since expressions have 53. Failing that, its domain is cut to 32 bits, and it is listed in `unbounded` or `truncated`.
 */
export class ModelOperands implements Operands {
  /** Variables that lacked a bound, and were given the widest that the model allows. */
  readonly unbounded: Variable[] = [];
  /** Variables whose bounds were cut, so that the model may lack solutions which the program has. */
  readonly truncated: Variable[] = [];

  private readonly expressions: (Expression | undefined)[] = [];
  private readonly inlined = new Map<Expression, { source: Variable; nodes: number }>();
  private readonly auxiliaries = new Map<Expression | string, number>();

  constructor(
    private readonly assembler: ModelAssembler,
    private readonly aliases: Aliases,
    private readonly memory: MemoryAccount,
  ) {}

  /** Call this first. `derived` holds the roots that `define` will be called for. */
  declareAll(derived: ReadonlyMap<number, unknown>): Work {
    const { aliases } = this;
    const expressionOf = (source: Variable): Expression | undefined => {
      if (!aliases.isRoot(source.index)) return undefined;
      const value = aliases.valueOf(source);
      if (value !== undefined) return constant(value);
      return derived.has(source.index) && aliases.isWide(source.index) ? undefined : this.declare(source);
    };
    return this.memory.each(aliases.variables, COST.pass, (source) => this.expressions.push(expressionOf(source)));
  }

  readonly at = (term: Term): Expression => {
    if (typeof term === "number") return constant(term);
    const root = this.expressions[this.aliases.rootOf(term)];
    if (root === undefined) throw new Error(`${term.name} is used before its definition`);
    if (this.inlined.size > 0) this.memory.charge((this.inlined.get(root)?.nodes ?? 0) * BYTES.node);
    const offset = this.aliases.offsetOf(term);
    if (offset === 0) return root;
    return root.op === "constant" ? constant(root.value + offset) : sum([root], [1], offset);
  };

  variableFor(expression: Expression): number {
    if (expression.op === "variable") return expression.variable;
    if (expression.op === "constant") return this.assembler.constant(expression.value);
    const source = this.inlined.get(expression)?.source;
    const key = source ? expression : JSON.stringify(expression);
    let auxiliary = this.auxiliaries.get(key);
    if (auxiliary === undefined) {
      auxiliary = this.assembler.derive(expression, source && rangeOf(this.truncate(source)));
      this.auxiliaries.set(key, auxiliary);
    }
    return auxiliary;
  }

  define(root: number, definition: Expression): void {
    const source = this.aliases.variables[root];
    if (this.expressions[root] === undefined && this.inline(source, definition)) return;
    this.expressions[root] ??= this.declare(source);
    this.assembler.define(this.variableFor(this.expressions[root]), definition);
  }

  private inline(source: Variable, definition: Expression): boolean {
    const domain = this.aliases.domainOf(source.index);
    const { nodes, depth } = measure(definition);
    if (isUnbounded(domain) || depth > MAX_INLINED_DEPTH) return false;
    if (!Number.isSafeInteger(magnitude(boundsOf(definition, this.assembler)))) return false;
    this.expressions[source.index] = definition;
    this.inlined.set(definition, { source, nodes });
    this.assembler.add({ kind: "expression", expression: membership(definition, domain) });
    return true;
  }

  private declare(source: Variable): Expression {
    const domain = this.aliases.isWide(source.index) ? this.truncate(source) : this.aliases.domainOf(source.index);
    const isListed = domain.hasHoles && domain.size <= MAX_VALUES_PER_END * domain.ranges.length;
    const node = variable(this.assembler.addVariables(1, isListed ? { values: domain.values() } : rangeOf(domain)));
    if (domain.hasHoles && !isListed) this.assembler.add({ kind: "expression", expression: membership(node, domain) });
    return node;
  }

  private truncate(source: Variable): IntSet {
    const domain = this.aliases.domainOf(source.index);
    const kept = domain.within(-MAX_VALUE, MAX_VALUE);
    if (kept.isEmpty) {
      atItem(source, () => {
        throw overflow("the variable", Math.min(Math.abs(domain.min), Math.abs(domain.max)), MAX_VALUE);
      });
    }
    (isUnbounded(domain) ? this.unbounded : this.truncated).push(source);
    return kept;
  }
}

function isUnbounded({ min, max }: IntSet): boolean {
  return min <= -UNBOUNDED || max >= UNBOUNDED;
}

function rangeOf({ min, max }: IntSet): Domain {
  return { min, max };
}

function measure(expression: Expression): { nodes: number; depth: number } {
  let [nodes, depth] = [1, 1];
  for (const child of childrenOf(expression).map(measure)) {
    nodes += child.nodes;
    depth = Math.max(depth, child.depth + 1);
  }
  return { nodes, depth };
}
