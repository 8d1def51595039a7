/**
 * The statement `view ≥ value`, which is the only kind the kernel knows. Variable x has two views: 2x is x itself and
 * 2x + 1 is -x, so an upper bound is a lower bound of `view ^ 1`. For example, x ≤ 5 is the literal `-x ≥ -5`. Hot code
 * passes the two numbers apart.
 */
export interface Literal {
  readonly view: number;
  readonly value: number;
}

/** The view of a variable that is fixed at 0 in every store. */
export const ZERO = 0;

export const TRUE: Literal = { view: ZERO, value: 0 };
export const FALSE: Literal = { view: ZERO, value: 1 };

export function not(literal: Literal): Literal {
  return { view: literal.view ^ 1, value: 1 - literal.value };
}
