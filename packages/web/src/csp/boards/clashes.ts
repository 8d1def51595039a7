/** Finds what to mark in red. The verdict on a search is always the service's. */

/** The positions, below `count`, that share a key with another under any one of `keys`. */
function sharing(count: number, keys: ((at: number) => number)[]): Set<number> {
  const clashing = new Set<number>();
  for (const keyOf of keys) {
    const firstWith = new Map<number, number>();
    for (let at = 0; at < count; at++) {
      const first = firstWith.get(keyOf(at));
      if (first === undefined) firstWith.set(keyOf(at), at);
      else clashing.add(first).add(at);
    }
  }
  return clashing;
}

/** The rows whose queens are attacked. */
export function attackedQueens(columns: ArrayLike<number>): Set<number> {
  return sharing(columns.length, [(row) => columns[row], (row) => columns[row] + row, (row) => columns[row] - row]);
}

/** For each kind of group in a sudoku, the group that a cell is in, from 0. */
function groupsOf(count: number, boxWidth: number): Record<"row" | "column" | "box", (at: number) => number> {
  const side = Math.sqrt(count);
  const boxHeight = side / boxWidth;
  const row = (at: number): number => Math.floor(at / side);
  const column = (at: number): number => at % side;
  return { row, column, box: (at) => Math.floor(row(at) / boxHeight) * boxHeight + Math.floor(column(at) / boxWidth) };
}

/** An empty cell gets a key of its own. */
function numberInGroup(cells: ArrayLike<number>, group: (at: number) => number): (at: number) => number {
  return (at) => (cells[at] === 0 ? -1 - at : cells[at] * cells.length + group(at));
}

/** The cells whose number occurs again in their row, column or box. */
export function repeatedCells(cells: ArrayLike<number>, boxWidth: number): Set<number> {
  return sharing(
    cells.length,
    Object.values(groupsOf(cells.length, boxWidth)).map((group) => numberInGroup(cells, group)),
  );
}

/** A sentence about the first number that is given twice in a row, column or box, if one is. */
export function describeClash(given: ArrayLike<number>, boxWidth: number): string | undefined {
  for (const [name, group] of Object.entries(groupsOf(given.length, boxWidth))) {
    const [at] = sharing(given.length, [numberInGroup(given, group)]);
    if (at !== undefined) return `The number ${given[at]} is given twice in ${name} ${group(at) + 1}.`;
  }
  return undefined;
}

/** By how much each line of a square misses the magic sum. The diagonals are the falling one, then the rising. */
export function magicGaps(cells: ArrayLike<number>): Record<"rows" | "columns" | "diagonals", number[]> {
  const side = Math.sqrt(cells.length);
  const indices = Array.from({ length: side }, (_, at) => at);
  const gap = (start: number, stride: number): number =>
    indices.reduce((sum, at) => sum + cells[start + at * stride], 0) - (side * (cells.length + 1)) / 2;
  return {
    rows: indices.map((row) => gap(row * side, 1)),
    columns: indices.map((column) => gap(column, side)),
    diagonals: [gap(0, side + 1), gap(side - 1, side - 1)],
  };
}
