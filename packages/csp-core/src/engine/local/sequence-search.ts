import type { Work } from "@puzzled/runtime";
import type { Constraint, Model } from "../model/types.js";
import { Annealer } from "./decoding/annealer.js";
import { Completion } from "./decoding/completion.js";
import { inlineDefinitions } from "./decoding/inlined-model.js";
import { Verifier } from "./decoding/verifier.js";
import type { Ending, SearchContext } from "./incumbent.js";
import { inferDefinitions } from "./presolve/infer-definitions.js";
import { measureGeometry } from "./routing/geometry.js";
import { recognizeRouting } from "./routing/problem.js";
import { RouteCandidate, routeDecisions } from "./routing/route-search.js";
import { ActivityList } from "./scheduling/activity-list.js";
import { isShop } from "./scheduling/disjunctive-graph.js";
import { recognizeScheduling } from "./scheduling/recognize.js";
import { scheduleDecisions } from "./scheduling/schedule.js";
import { ShopSearch } from "./scheduling/shop-search.js";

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
    const completion = yield* Completion.create(inlined, routeDecisions(routing), meter);
    return yield* new Annealer(candidate, new Verifier(inlined, completion, context), context, model).run();
  }

  const scheduling = yield* recognizeScheduling(inlined, meter);
  if (scheduling === undefined) return "gave-up";
  const candidate = new ActivityList(scheduling, inlined, context);
  const completion = yield* Completion.create(inlined, scheduleDecisions(scheduling), meter);
  if (isShop(scheduling) && (scheduling.makespanWeight > 0 || !model.objective)) {
    const values = model.min.slice();
    yield* candidate.construct();
    candidate.store(values);
    yield* new ShopSearch(scheduling, new Verifier(inlined, completion, context), context, values).run();
  }
  return yield* new Annealer(candidate, new Verifier(inlined, completion, context), context, model).run();
}
