import type { Work } from "@puzzled/runtime";
import type { Constraint, Model } from "../model/types.js";
import { Annealer } from "./decoding/annealer.js";
import { Completion, type Decisions } from "./decoding/completion.js";
import { type InlinedModel, inlineDefinitions } from "./decoding/inlined-model.js";
import { Verifier } from "./decoding/verifier.js";
import type { Ending, SearchContext } from "./incumbent.js";
import { inferDefinitions } from "./presolve/infer-definitions.js";
import { measureGeometry } from "./routing/geometry.js";
import { recognizeRouting } from "./routing/problem.js";
import { RouteCandidate, routeDecisions } from "./routing/route-search.js";

/** The kinds of constraint that state an order of visits, or tasks that share a resource. */
const SEQUENCING: ReadonlySet<Constraint["kind"]> = new Set([
  "circuit",
  "subcircuit",
  "routes",
  "cumulative",
  "disjunctive",
]);

/** Local search by changing the order of visits or of tasks. Loads, times and all else are derived from that order. */
export function* searchSequences(original: Model, context: SearchContext): Work<Ending> {
  const { meter, options } = context;
  // Routes and schedules can also be stated without those constraints, but then nearly always have an objective.
  if (!original.objective && !original.constraints.some(({ kind }) => SEQUENCING.has(kind))) return "gave-up";
  const starts = original.constraints.flatMap((rule) => ("starts" in rule ? [rule.starts] : []));
  const model = yield* inferDefinitions(original, meter, starts);
  const inlined = yield* inlineDefinitions(model, meter, options.reserve);
  if (inlined === undefined) return "gave-up";

  const routing = yield* recognizeRouting(inlined, meter, options.reserve);
  if (routing) {
    const candidate = new RouteCandidate(routing, yield* measureGeometry(routing, meter), context);
    const verifier = yield* verifierFor(inlined, routeDecisions(routing), context);
    return yield* new Annealer(candidate, verifier, context, model).run();
  }
  return "gave-up";
}

function* verifierFor(
  inlined: InlinedModel,
  decisions: Decisions,
  { incumbent, meter }: SearchContext,
): Work<Verifier> {
  return new Verifier(inlined, yield* Completion.create(inlined, decisions, meter), incumbent, meter);
}
