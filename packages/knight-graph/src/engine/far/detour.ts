import type { Board, Obstacle } from "../board/board.js";
import type { Leaper } from "../board/leaper.js";
import { isSameSquare, type Square, SquareIds } from "../board/square.js";
import type { Budget } from "../budget.js";
import { type Course, isClear, landings, movesIn, type Way } from "./course.js";
import { EmptyBoard } from "./empty-board.js";

/** A square where a path may turn aside for an obstacle, and the best way to it so far. */
interface Waypoint extends Square {
  /** Of landing here. */
  landing: number;
  /** A lower bound on the cost from here to the target. */
  ahead: number;
  cost: number;
  arrival?: { previous: Waypoint; course: Course };
}

const TASK = "finding a way round these obstacles";

/**
 * Waypoints lie within this many moves of an obstacle. One path is pulled into another by swapping the
 * two sides of short circuits, and the longest that is needed, a zigzag of each kind of move, has
 * 2(a + b) moves.
 */
function waypointMoves({ a, b, spacing }: Leaper): number {
  return Math.max(2, (a + b) / spacing - 1);
}

/**
 * A shortest path past a few obstacles on a board of any size, in a time that does not grow with the
 * distance. Like a taut string, such a path can be pulled until it is an empty board's shortest path
 * from each square near an obstacle to the next, so only those squares are searched. Obstacles are
 * ignored until the best path so far lands on one. The two ends must differ.
 */
export function detour(board: Board, source: Square, target: Square, budget: Budget): Way | undefined {
  const empty = new EmptyBoard(board, budget);
  if (empty.lowerBound(source.x, source.y, target) === Infinity) return undefined;
  const heeded: Obstacle[] = [];
  let ignored = board.obstacles.filter((obstacle) => !isSameSquare(obstacle, target));
  const reach = 2 * board.leaper.b;
  for (;;) {
    const way = searchWaypoints(empty, waypointsNear(board, heeded, [source, target], empty, budget), heeded, budget);
    budget.spend(50 * ignored.length);
    const cluster = new Set(way && landings(source, way.course, ignored));
    if (cluster.size === 0) return way;
    // A wall is heeded whole, not one square a round.
    for (const { x, y } of cluster) {
      budget.spend(5 * ignored.length);
      for (const other of ignored)
        if (Math.max(Math.abs(other.x - x), Math.abs(other.y - y)) <= reach) cluster.add(other);
      budget.expect(200 * cluster.size ** 2, TASK);
    }
    for (const obstacle of cluster) heeded.push(obstacle);
    ignored = ignored.filter((obstacle) => !cluster.has(obstacle));
  }
}

/** The source comes first, and the target second. */
function waypointsNear(
  board: Board,
  heeded: Obstacle[],
  [source, target]: Square[],
  empty: EmptyBoard,
  budget: Budget,
): Waypoint[] {
  const near = new SquareIds();
  for (const { x, y } of heeded) near.add(x, y);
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
    .map((x, id) => waypoint({ x, y: near.y[id] }, heeded[id]?.cost ?? 1))
    .filter((square) => !isSameSquare(square, source) && !isSameSquare(square, target));
  const all = [waypoint(source, 1), waypoint(target, board.costAt(target.x, target.y)), ...between];
  return all.filter(({ landing, ahead }) => landing + ahead !== Infinity);
}

/** A* over the waypoints, where any two are joined by the empty board's path if that is clear. */
function searchWaypoints(
  empty: EmptyBoard,
  waypoints: Waypoint[],
  heeded: Obstacle[],
  budget: Budget,
): Way | undefined {
  const [source, target] = waypoints;
  const open = new Set(waypoints);
  source.cost = 0;
  for (let from = mostPromising(open); from && from !== target; from = mostPromising(open)) {
    open.delete(from);
    budget.spend(100 * open.size);
    for (const to of open) {
      const toll = from.cost + to.landing - 1;
      const least = toll + empty.lowerBound(from.x, from.y, to);
      if (least >= to.cost || least + to.ahead >= target.cost) continue;
      const course = empty.course(from, to);
      if (!course || toll + movesIn(course) >= to.cost) continue;
      budget.spend(10 * heeded.length * course.length);
      if (!isClear(from, to, course, heeded)) continue;
      to.cost = toll + movesIn(course);
      to.arrival = { previous: from, course };
    }
  }
  if (target.cost === Infinity) return undefined;
  const courses: Course[] = [];
  for (let { arrival } = target; arrival; arrival = arrival.previous.arrival) courses.push(arrival.course);
  return { cost: target.cost, course: courses.reverse().flat() };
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
