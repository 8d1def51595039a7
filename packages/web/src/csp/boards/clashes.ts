/** Finds what to mark in red. The verdict itself is always the service's. */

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

/** The cells whose number occurs again in their row, column or box. */
export function repeatedCells(cells: ArrayLike<number>, boxWidth: number): Set<number> {
  const side = Math.sqrt(cells.length);
  const row = (at: number): number => Math.floor(at / side);
  const column = (at: number): number => at % side;
  const box = (at: number): number => {
    const boxHeight = side / boxWidth;
    return Math.floor(row(at) / boxHeight) * boxHeight + Math.floor(column(at) / boxWidth);
  };
  return sharing(
    cells.length,
    [row, column, box].map((group) => (at) => cells[at] * side + group(at)),
  );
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
