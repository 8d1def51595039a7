// The report on a damaged puzzle, for people and as JSON.
import type { DamageCounts, DamageReport } from "@puzzled/api/jigsaw";
import { quote } from "@puzzled/runtime";

const SIDE_NAMES = ["top", "right", "bottom", "left"];
const LISTED = 5;

export interface DamageLists {
  emptyCells: { x: number; y: number }[];
  leftoverPieces: { piece: number; line?: number; id?: string }[];
  differingSeams: { x: number; y: number; side: string; wrongCharacters: number }[];
}

/** Joins the parts of a report, and turns their columns into rows. */
export function damageLists(parts: DamageReport[]): DamageLists {
  return {
    emptyCells: parts.flatMap(({ emptyCells: cells }) => cells?.x.map((x, at) => ({ x, y: cells.y[at] })) ?? []),
    leftoverPieces: parts.flatMap(
      ({ leftoverPieces: left }) =>
        left?.piece.map((piece, at) => ({ piece, line: left.line[at] || undefined, id: left.id[at] || undefined })) ??
        [],
    ),
    differingSeams: parts.flatMap(
      ({ differingSeams: seams }) =>
        seams?.x.map((x, at) => ({
          x,
          y: seams.y[at],
          side: SIDE_NAMES[seams.direction[at]],
          wrongCharacters: seams.wrongCharacters[at],
        })) ?? [],
    ),
  };
}

/** Such as "3 empty cells", "1 piece left over" and "0 seams that differ". */
export function countsOf({ emptyCells, leftoverPieces, differingSeams }: DamageCounts): string[] {
  return [
    `${emptyCells} empty ${emptyCells === 1 ? "cell" : "cells"}`,
    `${leftoverPieces} ${leftoverPieces === 1 ? "piece" : "pieces"} left over`,
    `${differingSeams} ${differingSeams === 1 ? "seam that differs" : "seams that differ"}`,
  ];
}

function describePiece({ piece, line, id }: DamageLists["leftoverPieces"][number]): string {
  if (id !== undefined) return `${piece} (id ${quote(id)})`;
  return line === undefined ? `${piece}` : `${piece} (line ${line})`;
}

/** A line for each list, with its first entries. */
export function describeDamage(counts: DamageCounts, parts: DamageReport[]): string[] {
  const { emptyCells, leftoverPieces, differingSeams } = damageLists(parts.slice(0, 1));
  const lists = [
    emptyCells.slice(0, LISTED + 1).map(({ x, y }) => `${x},${y}`),
    leftoverPieces.slice(0, LISTED + 1).map(describePiece),
    differingSeams.slice(0, LISTED + 1).map(({ x, y, side }) => `${side} of ${x},${y}`),
  ];
  const lines = countsOf(counts).map((count, at) => {
    const entries = lists[at].map((entry, rank) => (rank < LISTED ? entry : "..."));
    return entries.length > 0 ? `${count}: ${entries.join("; ")}` : count;
  });
  return lists.some(({ length }) => length > LISTED) ? [...lines, "--json lists them all"] : lines;
}
