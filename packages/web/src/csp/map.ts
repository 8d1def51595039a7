/** Makes a map to colour: the Voronoi regions of scattered points, which four colours always suffice for. */

export type Point = readonly [x: number, y: number];

export interface Border {
  /** The regions on its two sides. */
  regions: readonly [number, number];
  ends: readonly [Point, Point];
}

/** Regions that tile the unit square. */
export interface RegionMap {
  regions: Point[][];
  borders: Border[];
}

/** A corner of a region, and the region across the side that starts there: -1 at the edge of the map. */
interface Corner {
  at: Point;
  across: number;
}

/** The plastic number, whose powers spread points evenly over a square (the R2 sequence). */
const PLASTIC = 1.324717957244746;
/** Keeps the regions from looking like a lattice. As a share of the distance between points. */
const JITTER = 0.45;

function scatter(count: number): Point[] {
  const coordinate = (index: number, step: number): number => {
    const noise = Math.abs(Math.sin(index * 78.233 * step) * 43758.5453) % 1;
    return (0.5 + index * step + (JITTER * noise) / Math.sqrt(count)) % 1;
  };
  return Array.from({ length: count }, (_, index) => [
    coordinate(index, 1 / PLASTIC),
    coordinate(index, PLASTIC ** -2),
  ]);
}

function squaredDistance(a: Point, b: Point): number {
  return (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2;
}

/** The part of a convex region that is nearer to `own` than to `rival`. */
function clip(corners: Corner[], own: Point, rival: Point, rivalIndex: number): Corner[] {
  const beyond = ([x, y]: Point): number =>
    (x - (own[0] + rival[0]) / 2) * (rival[0] - own[0]) + (y - (own[1] + rival[1]) / 2) * (rival[1] - own[1]);
  if (corners.every(({ at }) => beyond(at) <= 0)) return corners;
  return corners.flatMap((corner, index) => {
    const [from, to] = [corner.at, corners[(index + 1) % corners.length].at];
    const inside = beyond(from) <= 0;
    if (inside === beyond(to) <= 0) return inside ? [corner] : [];
    const share = beyond(from) / (beyond(from) - beyond(to));
    const at: Point = [from[0] + share * (to[0] - from[0]), from[1] + share * (to[1] - from[1])];
    return inside ? [corner, { at, across: rivalIndex }] : [{ at, across: corner.across }];
  });
}

export function regionMap(count: number): RegionMap {
  const sites = scatter(count);
  const map: RegionMap = { regions: [], borders: [] };
  for (const [region, site] of sites.entries()) {
    let corners = [0, 1, 2, 3].map((turn): Corner => ({ at: [((turn + 1) >> 1) & 1, turn >> 1], across: -1 }));
    let reach = Number.POSITIVE_INFINITY;
    for (let other = 0; other < count; other++) {
      // A rival more than twice as far as the farthest corner can take nothing.
      if (other === region || squaredDistance(site, sites[other]) > 4 * reach) continue;
      corners = clip(corners, site, sites[other], other);
      reach = Math.max(...corners.map(({ at }) => squaredDistance(site, at)));
    }
    map.regions.push(corners.map(({ at }) => at));
    for (const [index, { at, across }] of corners.entries()) {
      if (across > region)
        map.borders.push({ regions: [region, across], ends: [at, corners[(index + 1) % corners.length].at] });
    }
  }
  return map;
}
