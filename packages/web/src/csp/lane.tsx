import { Algorithm, Ending, type Result, Status } from "@puzzled/api/csp";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { download } from "../ui/download.js";
import { compact, duration, whole } from "../ui/format.js";
import { Icon } from "../ui/icons.js";
import { Figures, type Standing, StatusLine, WAITING } from "../ui/panels.js";
import { GraphBoard, leftOutOfGraph, MapBoard } from "./boards/colorings.js";
import { leftOutOfQueens, QueensBoard } from "./boards/queens.js";
import { MagicBoard, SudokuBoard } from "./boards/squares.js";
import { VariablesBoard } from "./boards/variables.js";
import type { Contest } from "./contest.js";
import type { Diagram } from "./problem.js";
import { algorithmName } from "./settings.js";
import type { Trace } from "./trace.js";
import { describeViolations } from "./verdict.js";

const PROVERS = [Algorithm.COMPLETE, Algorithm.AUTO];

function conclusion({ status, optimization, ending }: Result): Standing {
  if (status === Status.OPTIMAL) return { tone: "good", title: "Proved optimal" };
  if (status === Status.FOUND) return { tone: "good", title: optimization ? "Best found" : "Solved" };
  if (status === Status.IMPOSSIBLE) return { tone: "bad", title: "Proved impossible" };
  return { tone: "plain", title: ending === Ending.TIME_LIMIT ? "Not found in time" : "Not found" };
}

/** As `puzzled csp --json` prints them, and `--check` reads them. */
function valuesFile(name: string, values: Int32Array): File {
  return new File([`{"values":[${values}]}\n`], `${name.toLowerCase()}-values.json`, { type: "application/json" });
}

function drawn(diagram: Diagram, values: Int32Array, { variables }: Trace): JSX.Element {
  switch (diagram.kind) {
    case "queens":
      return <QueensBoard columns={values} />;
    case "magic":
      return <MagicBoard cells={values} />;
    case "sudoku":
      return <SudokuBoard cells={values} {...diagram} />;
    case "map":
      return <MapBoard colors={values} map={diagram.map} />;
    case "graph":
      return <GraphBoard colors={values} edges={diagram.edges} />;
    case "model":
      return <VariablesBoard values={values} variables={variables} />;
  }
}

/** Says what the picture of a large problem does not show. */
function leftOut(diagram: Diagram, count: number): string | undefined {
  if (diagram.kind === "graph") return leftOutOfGraph(count, diagram.edges.length);
  return diagram.kind === "queens" ? leftOutOfQueens(count) : undefined;
}

/** One search, at the contest's moment. */
export function Lane({
  contest,
  index,
  cancelled,
}: {
  contest: Contest;
  index: number;
  cancelled: boolean;
}): JSX.Element {
  const trace = contest.traces[index];
  const name = algorithmName(trace.algorithm);
  const sample = trace.at(contest.moment);
  const { values, result, conflicts, cost, objective, bound, gap } = sample ?? {};
  const board = useMemo(
    () => (values?.length ? drawn(contest.diagram, values, trace) : undefined),
    [contest, trace, values],
  );
  const unfinished: Standing = cancelled
    ? { tone: "plain", title: "Cancelled" }
    : trace.waiting
      ? { ...WAITING, detail: undefined }
      : { tone: "busy", title: "Searching" };
  const omitted = values?.length ? leftOut(contest.diagram, values.length) : undefined;
  const best = objective ?? cost;
  return (
    <section class={`lane lane-${index}`} aria-label={name}>
      <header>
        <h2>{name}</h2>
        <StatusLine {...(result ? conclusion(result) : unfinished)} />
        {values?.length ? (
          <button
            type="button"
            class="quiet"
            aria-label={`Download the values from ${name}`}
            onClick={() => download(valuesFile(name, values))}
          >
            <Icon name="download" />
            <span class="wide-only">Values</span>
          </button>
        ) : null}
      </header>
      <div class="table">{board ?? <p class="hint">{result ? "No assignment to show" : "No assignment yet"}</p>}</div>
      <Figures
        figures={{
          Conflicts: conflicts === undefined ? undefined : whole(conflicts),
          ...(trace.optimization && {
            [objective === undefined ? "Cost" : "Objective"]: best === undefined ? best : whole(best),
            Bound: bound === undefined ? bound : whole(bound),
            Gap: gap === undefined ? gap : `${Math.ceil(gap * 1000 - 1e-9) / 10}%`,
          }),
          ...(result?.verdict?.penalty ? { Penalty: whole(result.verdict.penalty) } : {}),
          Steps: sample && compact(Number(sample.steps)),
          Time: sample && duration(sample.seconds),
        }}
      />
      {omitted && <p class="hint">{omitted}</p>}
      {result?.verdict?.violationCount ? <p class="hint">{describeViolations(result.verdict)}</p> : null}
      {result?.status === Status.NOT_FOUND && !PROVERS.includes(trace.algorithm) && (
        <p class="hint">Only Complete and Auto can prove that there is no solution.</p>
      )}
    </section>
  );
}
