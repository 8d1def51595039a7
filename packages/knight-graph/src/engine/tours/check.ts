// Checks of a finished tour. They share no code with the searches.
import type { Board } from "../board/board.js";
import type { Square } from "../board/square.js";
import type { Budget } from "../budget.js";
import type { Network } from "../network/network.js";
import type { Route } from "../route.js";

const BATCH = 2 ** 14;

function fail(fault: string): never {
  throw new Error(`the tour that was found is wrong: ${fault}`);
}

/** Throws unless the route visits every free square once, from `start`. Returns whether it is closed. */
export function checkBoardTour(board: Board, route: Route, start: Square | undefined, budget: Budget): boolean {
  const { width, height, leaper } = board;
  const seen = new Uint8Array(Math.ceil((width * height) / 8));
  let first: Square | undefined;
  let [lastX, lastY, count] = [0, 0, 0];
  for (const batch of route.batches(BATCH)) {
    budget.spend(20 * BATCH);
    for (let index = 0; index < batch.x.length; index++, count++) {
      const x = batch.x[index];
      const y = batch.y[index];
      const place = y * width + x;
      if (board.costAt(x, y) === Infinity || seen[place >>> 3] & (1 << (place & 7))) fail(`${x},${y} is not free`);
      if (first && !leaper.isMove(x - lastX, y - lastY)) fail(`no move leads to ${x},${y}`);
      seen[place >>> 3] |= 1 << (place & 7);
      first ??= { x, y };
      lastX = x;
      lastY = y;
    }
  }
  if (!first || count !== board.countFree()) fail("it misses a square");
  if (start && (start.x !== first.x || start.y !== first.y)) fail("it has another start");
  return leaper.isMove(first.x - lastX, first.y - lastY);
}

/** Throws unless the ids are every vertex once, along edges, from `start`. Returns whether the tour is closed. */
export function checkNetworkTour({ edges, size }: Network, ids: Int32Array, start: number | undefined): boolean {
  const leads = (from: number, to: number): boolean =>
    from !== to && edges.targets.subarray(edges.offsets[from], edges.offsets[from + 1]).includes(to);
  if (ids.length !== size || !ids.toSorted().every((id, index) => id === index)) fail("it misses a vertex");
  if (!ids.every((id, index) => index === 0 || leads(ids[index - 1], id))) fail("it leaves the edges");
  if (start !== undefined && ids[0] !== start) fail("it has another start");
  return leads(ids[size - 1], ids[0]);
}
