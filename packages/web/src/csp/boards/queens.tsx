import type { JSX } from "preact";
import { SHAPES } from "../../ui/icons.js";
import { attackedQueens } from "./clashes.js";

const MAX_CROWNS = 40;
/** A larger board shows evenly spaced rows, and no clashes. */
const MAX_DOTS = 10_000;

function Crowns({ columns }: { columns: Int32Array }): JSX.Element {
  const size = columns.length;
  const attacked = attackedQueens(columns);
  const stripe = (row: number): string => `M${1 - (row % 2)} ${row + 0.5}H${size}`;
  return (
    <>
      <path class="dark-squares" d={Array.from(columns, (_, row) => stripe(row)).join("")} />
      {Array.from(columns, (column, row) => (
        <g key={row} class={attacked.has(row) ? "queen clash" : "queen"} transform={`translate(${column} ${row})`}>
          <rect width="1" height="1" />
          <path d={SHAPES.constraints} transform="translate(.08 .08) scale(.035)" />
        </g>
      ))}
    </>
  );
}

function Dots({ columns }: { columns: Int32Array }): JSX.Element {
  const size = columns.length;
  const stride = Math.ceil(size / MAX_DOTS);
  const rows = Array.from({ length: Math.ceil(size / stride) }, (_, at) => at * stride);
  const dots = (some: Iterable<number>): string =>
    Array.from(some, (row) => `M${columns[row] + 0.5} ${row + 0.5}h0`).join("");
  const diameter = Math.max(0.9, size / (size > 1000 ? 170 : 90));
  return (
    <>
      <path class="dots" d={dots(rows)} stroke-width={diameter} />
      {stride === 1 && <path class="dots clash" d={dots(attackedQueens(columns))} stroke-width={1.5 * diameter} />}
    </>
  );
}

export function leftOutOfQueens(size: number): string | undefined {
  return size > MAX_DOTS
    ? `The picture shows one row in ${Math.ceil(size / MAX_DOTS)}, and marks no clashes.`
    : undefined;
}

export function QueensBoard({ columns }: { columns: Int32Array }): JSX.Element {
  const size = columns.length;
  return (
    <svg role="img" aria-label={`${size} queens`} viewBox={`0 0 ${size} ${size}`}>
      <rect class="paper" width={size} height={size} />
      {size <= MAX_CROWNS ? <Crowns columns={columns} /> : <Dots columns={columns} />}
    </svg>
  );
}
