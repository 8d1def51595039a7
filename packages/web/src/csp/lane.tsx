import { Algorithm, Ending, type Result, Status, type Verdict } from "@puzzled/api/csp";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { compact, counted, duration, whole } from "../ui/format.js";
import { Figures, type Standing, StatusLine } from "../ui/panels.js";
import { GraphBoard, MapBoard } from "./boards/colorings.js";
import { QueensBoard } from "./boards/queens.js";
import { MagicBoard, SudokuBoard } from "./boards/squares.js";
import { VariablesBoard } from "./boards/variables.js";
import type { Contest } from "./contest.js";
import type { Board } from "./problem.js";
import { algorithmName } from "./settings.js";
import type { Trace } from "./trace.js";

const MAX_NAMED_VIOLATIONS = 3;
const PROVERS = [Algorithm.COMPLETE, Algorithm.AUTO];

function conclusion({ status, optimization, ending }: Result): Standing {
  if (status === Status.OPTIMAL) return { tone: "good", title: "Proved optimal" };
  if (status === Status.FOUND) return { tone: "good", title: optimization ? "Best found" : "Solved" };
  if (status === Status.IMPOSSIBLE) return { tone: "bad", title: "Proved impossible" };
  return { tone: "plain", title: ending === Ending.TIME_LIMIT ? "Not found in time" : "Not found" };
}

function brokenRules({ violations, violationCount }: Verdict): string {
  const names = violations.slice(0, MAX_NAMED_VIOLATIONS).map(({ name }) => name);
  const rest = violationCount > names.length ? ` and ${counted(violationCount - names.length, "other")}` : "";
  return `Breaks ${names.join(", ")}${rest}.`;
}

function drawn(board: Board, values: Int32Array, { variables }: Trace): JSX.Element {
  switch (board.kind) {
    case "queens":
      return <QueensBoard columns={values} />;
    case "magic":
      return <MagicBoard cells={values} />;
    case "sudoku":
      return <SudokuBoard cells={values} text={board.text} />;
    case "map":
      return <MapBoard colors={values} map={board.map} />;
    case "graph":
      return <GraphBoard colors={values} edges={board.edges} />;
    case "model":
      return <VariablesBoard values={values} variables={variables} />;
  }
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
  const { values, result, conflicts, cost, objective } = sample ?? {};
  const board = useMemo(
    () => (values?.length ? drawn(contest.board, values, trace) : undefined),
    [contest, trace, values],
  );
  const unfinished: Standing = cancelled ? { tone: "plain", title: "Cancelled" } : { tone: "busy", title: "Searching" };
  const best = objective ?? cost;
  return (
    <section class={`lane lane-${index}`} aria-label={name}>
      <header>
        <h2>{name}</h2>
        <StatusLine {...(result ? conclusion(result) : unfinished)} />
      </header>
      <div class="table">{board ?? <p class="hint">{result ? "No assignment to show" : "No assignment yet"}</p>}</div>
      <Figures
        figures={{
          Conflicts: conflicts === undefined ? undefined : whole(conflicts),
          ...(trace.optimization && {
            [objective === undefined ? "Cost" : "Objective"]: best === undefined ? best : whole(best),
          }),
          Steps: sample && compact(Number(sample.steps)),
          Time: sample && duration(sample.seconds),
        }}
      />
      {result?.verdict?.violationCount ? <p class="hint">{brokenRules(result.verdict)}</p> : null}
      {result?.status === Status.NOT_FOUND && !PROVERS.includes(trace.algorithm) && (
        <p class="hint">Only Complete and Auto can prove that there is no solution.</p>
      )}
    </section>
  );
}
