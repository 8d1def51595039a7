import type { JSX } from "preact";
import type { Answer } from "./inquiry.js";
import type { Question, Square } from "./question.js";

const DRAW_SECONDS_PER_MOVE = 0.12;
const MAX_DRAW_SECONDS = 2.5;
/** A long tour is drawn in this many strokes, since each is an element with an animation of its own. */
const MAX_STROKES = 64;

/** The moves of an answer, as lines that lie over the board. */
export function Routes({ question, answer }: { question: Question; answer: Answer }): JSX.Element {
  const { width, height, mode } = question;
  const { route = [], closed, alternatives = [] } = answer;
  const centre = ({ x, y }: Square): string => `${x + 0.5} ${height - y - 0.5}`;
  const movesOf = (squares: Square[]): string[] =>
    squares.slice(1).map((to, at) => `M${centre(squares[at])}L${centre(to)}`);
  const points = (closed ? [...route, route[0]] : route).map(centre);
  const movesEach = Math.ceil((points.length - 1) / MAX_STROKES);
  const strokes = Array.from(
    { length: points.length > 1 ? Math.ceil((points.length - 1) / movesEach) : 0 },
    (_, at) => `M${points.slice(at * movesEach, (at + 1) * movesEach + 1).join("L")}`,
  );
  const pace = Math.min(DRAW_SECONDS_PER_MOVE, MAX_DRAW_SECONDS / Math.max(1, strokes.length));
  return (
    <svg
      class={`routes ${mode}`}
      viewBox={`0 0 ${width} ${height}`}
      aria-hidden="true"
      style={{ "--pace": `${pace}s` }}
    >
      <path class="alternatives" d={[...new Set(alternatives.flatMap(movesOf))].join("")} />
      <g key={strokes.join()}>
        {strokes.map((stroke, at) => (
          <path
            key={at}
            class="move"
            d={stroke}
            pathLength={1}
            style={{ "--order": at, "--along": at / strokes.length }}
          />
        ))}
      </g>
    </svg>
  );
}
