import type { JSX } from "preact";
import type { Answer } from "./inquiry.js";
import type { Question, Square } from "./question.js";

const DRAW_SECONDS_PER_MOVE = 0.12;
const MAX_DRAW_SECONDS = 2.5;

/** The moves of an answer, as lines that lie over the board. */
export function Routes({ question, answer }: { question: Question; answer: Answer }): JSX.Element {
  const { width, height, mode } = question;
  const { route = [], closed, alternatives = [] } = answer;
  const centre = ({ x, y }: Square): string => `${x + 0.5} ${height - y - 0.5}`;
  const movesOf = (squares: Square[]): string[] =>
    squares.slice(1).map((to, at) => `M${centre(squares[at])}L${centre(to)}`);
  const moves = movesOf(closed ? [...route, route[0]] : route);
  const pace = Math.min(DRAW_SECONDS_PER_MOVE, MAX_DRAW_SECONDS / Math.max(1, moves.length));
  return (
    <svg
      class={`routes ${mode}`}
      viewBox={`0 0 ${width} ${height}`}
      aria-hidden="true"
      style={{ "--pace": `${pace}s` }}
    >
      <path class="alternatives" d={[...new Set(alternatives.flatMap(movesOf))].join("")} />
      <g key={moves.join()}>
        {moves.map((move, at) => (
          <path key={at} class="move" d={move} pathLength={1} style={{ "--order": at, "--along": at / moves.length }} />
        ))}
      </g>
    </svg>
  );
}
