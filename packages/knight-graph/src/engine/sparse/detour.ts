import type { Board, Obstacle } from "../board/board.js";
import type { Leaper } from "../board/leaper.js";
import { isSameSquare, type Square, SquareIds } from "../board/square.js";
import type { Budget } from "../budget.js";
import { EmptyBoard } from "./empty-board.js";
import { type CompactPath, isClear, landings, movesIn, type Runs } from "./runs.js";

/** A square where a path may turn aside for an obstacle, and the best way to it so far. */
interface Waypoint extends Square {
  /** Of landing here. */
  landing: number;
  /** A lower bound on the cost from here to the target. */
  ahead: number;
  cost: number;
  arrival?: { previous: Waypoint; runs: Runs };
}

const TASK = "finding a way round these obstacles";

/**
 * Waypoints lie within this many moves of an obstacle. A shortest path can be turned into any other by repeatedly going
 * round the other side of a short cycle of moves. The longest cycle that this needs has 2(a + b) moves, so a path that an
 * obstacle stops from moving further passes within half of that.
 */
function waypointMoves({ a, b, spacing }: Leaper): number {
  return Math.max(2, (a + b) / spacing - 1);
}

/**
 * A shortest path past a few obstacles on a board of any size, in a time that does not grow with the
 * distance. As in a visibility graph, some shortest path bends only at squares near obstacles (waypoints), and follows
 * the empty board's shortest path between them, so only waypoints are searched. An obstacle becomes `active`, and gets
 * waypoints, only when the best path so far lands on it. The two ends must differ.
 */
export function detour(board: Board, source: Square, target: Square, budget: Budget): CompactPath | undefined {
  const empty = new EmptyBoard(board, budget);
  if (empty.lowerBound(source.x, source.y, target) === Infinity) return undefined;
  const active: Obstacle[] = [];
  let ignored = board.obstacles.filter((obstacle) => !isSameSquare(obstacle, target));
  const reach = 2 * board.leaper.b;
  for (;;) {
    const compact = searchWaypoints(
      empty,
      waypointsNear(board, active, [source, target], empty, budget),
      active,
      budget,
    );
    budget.spend(50 * ignored.length);
    const cluster = new Set(compact && landings(source, compact.runs, ignored));
    if (cluster.size === 0) return compact;
    // A whole wall becomes active at once, not one square a round.
    for (const { x, y } of cluster) {
      budget.spend(5 * ignored.length);
      for (const other of ignored)
        if (Math.max(Math.abs(other.x - x), Math.abs(other.y - y)) <= reach) cluster.add(other);
      budget.expect(200 * cluster.size ** 2, TASK);
    }
    for (const obstacle of cluster) active.push(obstacle);
    ignored = ignored.filter((obstacle) => !cluster.has(obstacle));
  }
}

/** The source comes first, and the target second. */
function waypointsNear(
  board: Board,
  active: Obstacle[],
  [source, target]: Square[],
  empty: EmptyBoard,
  budget: Budget,
): Waypoint[] {
  const near = new SquareIds();
  for (const { x, y } of active) near.add(x, y);
  for (let moves = waypointMoves(board.leaper), id = 0; moves > 0 && id < near.size; moves--) {
    budget.expect(100 * near.size ** 2, TASK);
    for (const end = near.size; id < end; id++) {
      budget.spend(500);
      for (const { dx, dy } of board.leaper.moves) {
        const [x, y] = [near.x[id] + dx, near.y[id] + dy];
        if (board.contains(x, y) && near.find(x, y) === undefined) near.add(x, y);
      }
    }
  }
  const waypoint = ({ x, y }: Square, landing: number): Waypoint => ({
    x,
    y,
    landing,
    ahead: empty.lowerBound(x, y, target),
    cost: Infinity,
  });
  // The obstacles have the first ids.
  const between = near.x
    .map((x, id) => waypoint({ x, y: near.y[id] }, active[id]?.cost ?? 1))
    .filter((square) => !isSameSquare(square, source) && !isSameSquare(square, target));
  const all = [waypoint(source, 1), waypoint(target, board.costAt(target.x, target.y)), ...between];
  return all.filter(({ landing, ahead }) => landing + ahead !== Infinity);
}

/** A* over the waypoints, where any two are joined by the empty board's path if that is clear. */
function searchWaypoints(
  empty: EmptyBoard,
  waypoints: Waypoint[],
  active: Obstacle[],
  budget: Budget,
): CompactPath | undefined {
  const [source, target] = waypoints;
  const open = new Set(waypoints);
  source.cost = 0;
  for (let from = mostPromising(open); from && from !== target; from = mostPromising(open)) {
    open.delete(from);
    budget.spend(100 * open.size);
    for (const to of open) {
      const baseCost = from.cost + to.landing - 1;
      const least = baseCost + empty.lowerBound(from.x, from.y, to);
      if (least >= to.cost || least + to.ahead >= target.cost) continue;
      const runs = empty.runs(from, to);
      if (!runs || baseCost + movesIn(runs) >= to.cost) continue;
      budget.spend(10 * active.length * runs.length);
      if (!isClear(from, to, runs, active)) continue;
      to.cost = baseCost + movesIn(runs);
      to.arrival = { previous: from, runs };
    }
  }
  if (target.cost === Infinity) return undefined;
  const parts: Runs[] = [];
  for (let { arrival } = target; arrival; arrival = arrival.previous.arrival) parts.push(arrival.runs);
  return { cost: target.cost, runs: parts.reverse().flat() };
}

/** Ties go to the one nearer the target. */
function mostPromising(open: Set<Waypoint>): Waypoint | undefined {
  let best: Waypoint | undefined;
  let least = Infinity;
  for (const waypoint of open) {
    const total = waypoint.cost + waypoint.ahead;
    if (total < least || (total === least && best && waypoint.ahead < best.ahead)) {
      best = waypoint;
      least = total;
    }
  }
  return best;
}
