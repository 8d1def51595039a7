/** Consecutive vertices of a route, as columns. */
export interface Batch {
  /** The squares' coordinates. Empty off a board. */
  x: number[];
  y: number[];
  names(): string[];
}

/** Vertices in the order visited. A long route is worked out as it is read, and may be read many times. */
export class Route implements Iterable<string> {
  constructor(
    /** The number of vertices, which is one more than the number of moves. */
    readonly length: number,
    /** The route in parts of at most `size` vertices. */
    readonly batches: (size: number) => Iterable<Batch>,
  ) {}

  *[Symbol.iterator](): Generator<string> {
    for (const batch of this.batches(4096)) yield* batch.names();
  }
}

/** Vertices that are known by whole-number ids. */
export interface IndexedVertices {
  batchOf(ids: number[]): Batch;
}

export function routeThrough(ids: number[] | Int32Array, graph: IndexedVertices): Route {
  return new Route(ids.length, function* (size) {
    for (let start = 0; start < ids.length; start += size) {
      const part = ids.slice(start, start + size);
      yield graph.batchOf(Array.isArray(part) ? part : Array.from(part));
    }
  });
}
