import type { Literal } from "./literal.js";
import type { Term } from "./term.js";

/** After this many ticks of work, a run that has just narrowed a term should return, so that the search can be stopped. */
export const LONG_RUN = 200_000;

/**
 * Enforces a constraint by removing values from its terms. A *redundant* propagator only prunes sooner: some other
 * propagator already rejects every assignment that breaks the constraint.
 */
export interface Propagator {
  /** A costly propagator runs only when all the cheap ones have reached their fixed point. */
  readonly costly: boolean;

  /** Names the changes that should wake it. Called once, when it is settled which variables are direct-encoded. */
  subscribe(on: Triggers): void;

  /**
   * Narrows terms, giving a reason for each change, and returns false as soon as one fails. It is woken by its own changes
   * too, so need not reach a fixed point. Unless it is redundant, it must fail when its terms are fixed and break the rule.
   */
  propagate(): boolean;
}

export interface Triggers {
  /** The term's minimum rises. */
  min(term: Term): void;
  /** Its maximum falls. */
  max(term: Term): void;
  /** Either bound moves. */
  bounds(term: Term): void;
  /** It loses any value. */
  domain(term: Term): void;
  /** It is left with one value. */
  fixed(term: Term): void;
  /** The literal may have turned true. */
  literal(literal: Literal): void;
}
