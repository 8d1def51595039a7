/** The bounds that a model's author puts on a sum or a count. */
import type { ExpressionText, RuleFields } from "./kind.js";

export type Relation = "eq" | "ne" | "le" | "ge";

export interface BoundsSpec {
  readonly equalTo?: ExpressionText;
  readonly atLeast?: ExpressionText;
  readonly atMost?: ExpressionText;
}

/** The bounds that are given, each from `min` to `max`: one of any kind, or a lower and an upper one. */
export function readBounds<Name extends string>(
  spec: RuleFields<Name>,
  names: Partial<Record<Relation, Name>>,
  min: number,
  max: number,
): Map<Relation, number> {
  const all = Object.entries(names) as [Relation, Name][];
  const bounds = new Map(
    all.filter(([, name]) => spec.has(name)).map(([relation, name]) => [relation, spec.integer(name, min, max)]),
  );
  const [least, most] = [bounds.get("ge"), bounds.get("le")];
  if (bounds.size !== (least !== undefined && most !== undefined ? 2 : 1)) {
    const expected = `one of ${Object.values(names).join(", ")}, or both atLeast and atMost`;
    throw spec.error(`${bounds.size} bounds are given; expected ${expected}`, undefined, expected);
  }
  if (least !== undefined && most !== undefined && least > most)
    throw spec.error(`atLeast ${least} is above atMost ${most}`);
  return bounds;
}

/** How far a value lies outside `min..max`. */
export function distanceOutside(value: number, min: number, max: number): number {
  return Math.max(0, min - value, value - max);
}
