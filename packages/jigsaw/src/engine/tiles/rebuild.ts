import { checkLimit, InputError, now, stopOf, type Work, WorkMeter, yieldToEventLoop } from "@puzzled/runtime";
import { checkOptions } from "../assemble/reconstruct.js";
import { type Bounds, checkSize, limitsOf, type Size } from "../limits.js";
import { Assembler } from "./assemble/assembler.js";
import { compareSides } from "./compare/compare.js";
import { estimateConfidence } from "./judge/confidence.js";
import { groupLookalikes } from "./judge/lookalikes.js";
import { type Arrangement, arrange, Drafter, type TileDraft } from "./layout.js";
import type { TileSet } from "./tile-set.js";

const DEFAULT_TIME_LIMIT_SECONDS = 300;
const PROGRESS_INTERVAL_MS = 1000;
/** The longest run of work that keeps the event loop waiting, give or take a slice. */
const TURN_MS = 20;
/** Candidates, fragments and a round's joins. */
const SEARCH_BYTES_PER_TILE = 5000;

export interface RebuildOptions extends Bounds {
  /** Whether tiles may have been turned by quarter turns. Default: false. */
  turned?: boolean;
  /** The size of the result in tiles. Default: that of a shuffled picture, or else it is worked out. */
  size?: Size;
  /** Default: 0. */
  seed?: number;
  /** Seconds of work after which the best layout so far is final. Default: 300. */
  timeLimitSeconds?: number;
  /** The most threads to use. The result does not depend on it. Default: 1. */
  threads?: number;
}

export interface TileHeader {
  type: "header";
  tiles: number;
  tileSize: number;
  /** In tiles, if it is known. */
  size?: Size;
  seed: number;
}

export interface TileProgress {
  type: "progress";
  elapsedSeconds: number;
}

/** The final layout. It is not proved. */
export interface TileResult extends Arrangement {
  type: "result";
  /** A search that was stopped may have placed only some tiles, and gives them a confidence of 0. */
  outcome: "complete" | "stopped";
  placements: Arrangement["placements"] & {
    /** The estimated chance that the tile is in its true place and touches only its true neighbours. */
    confidence: number[];
    /** Tiles of one group above zero look alike, and are interchangeable. */
    group: number[];
    /** Empty when the tiles have no ids. */
    id: string[];
  };
  elapsedSeconds: number;
}

export type TileEvent = TileHeader | TileDraft | TileProgress | TileResult;

/** Checks what needs no tiles, and returns the time limit in seconds. */
export function checkRebuildOptions(options: RebuildOptions): number {
  const limits = limitsOf(options);
  if (options.size) checkSize(options.size, limits, { field: "options.width" });
  const { timeLimitSeconds = Math.min(DEFAULT_TIME_LIMIT_SECONDS, limits.maxTimeLimitSeconds) } = options;
  return checkOptions({ ...options, timeLimitSeconds });
}

function checkRoom(tiles: TileSet, size: Size | undefined, bounds: Bounds): void {
  checkLimit(limitsOf(bounds), "maxTiles", tiles.count, "the number of tiles");
  if (!size || size.width * size.height >= tiles.count) return;
  const value = `${size.width}×${size.height}`;
  const expected = `room for ${tiles.count} tiles`;
  const message = `the size ${value} has ${size.width * size.height} cells; expected ${expected}`;
  throw new InputError("BAD_SIZE", message, { field: "options.width", value, expected });
}

/** The stages of a rebuild, and what they have found so far. */
class Rebuild {
  assembler: Assembler | undefined;
  private groups: Uint32Array | undefined;
  private confidence: Float32Array | undefined;

  constructor(
    private readonly tiles: TileSet,
    private readonly size: Size | undefined,
  ) {}

  *run({ turned = false, threads = 1, seed = 0, reserve }: RebuildOptions): Work {
    const meter = new WorkMeter();
    const seams = yield* compareSides(this.tiles, { turned, threads, reserve }, meter);
    this.groups = yield* groupLookalikes(this.tiles, turned, meter);
    const assembler = new Assembler(seams, this.size, meter);
    this.assembler = assembler;
    yield* assembler.assemble(seed);
    this.confidence = yield* estimateConfidence(
      assembler.fragments,
      assembler.pictures(),
      assembler.swapMargins,
      meter,
    );
  }

  result(elapsedSeconds: number): TileResult {
    const { assembler, confidence, groups } = this;
    const { ids } = this.tiles;
    const arrangement = arrange(assembler?.fragments, assembler?.pictures() ?? [], this.size);
    const { piece } = arrangement.placements;
    const placements = {
      ...arrangement.placements,
      confidence: piece.map((tile) => confidence?.[tile] ?? 0),
      group: piece.map((tile) => groups?.[tile] ?? 0),
      id: ids ? piece.map((tile) => ids[tile]) : [],
    };
    return { type: "result", outcome: confidence ? "complete" : "stopped", ...arrangement, placements, elapsedSeconds };
  }
}

/**
 * Rebuilds pictures from tiles: a header, then drafts and progress, then the result. Work goes on only while the events
 * are read, and the time spent waiting for the reader does not count against the time limit.
 */
export async function* rebuildTiles(tiles: TileSet, options: RebuildOptions = {}): AsyncGenerator<TileEvent> {
  const timeLimitMs = 1000 * checkRebuildOptions(options);
  const { size = tiles.size, seed = 0 } = options;
  checkRoom(tiles, size, options);
  options.reserve?.(SEARCH_BYTES_PER_TILE * tiles.count);
  yield { type: "header", tiles: tiles.count, tileSize: tiles.tileSize, size, seed };

  const stop = stopOf(options);
  const rebuild = new Rebuild(tiles, size);
  const drafter = new Drafter();
  const work = rebuild.run(options);
  let started = now();
  const elapsed = (): number => now() - started;
  let [lastEventAt, lastTurnAt, milestones] = [0, 0, 0];
  try {
    while (!stop.requested && elapsed() < timeLimitMs && !work.next().done) {
      let event: TileEvent | undefined;
      if (rebuild.assembler && rebuild.assembler.milestones > milestones) {
        milestones = rebuild.assembler.milestones;
        event = drafter.next(rebuild.assembler.fragments);
      } else if (elapsed() - lastEventAt >= PROGRESS_INTERVAL_MS) {
        event = { type: "progress", elapsedSeconds: elapsed() / 1000 };
      }
      if (event) {
        lastEventAt = elapsed();
        yield event;
        started = now() - lastEventAt;
      }
      if (elapsed() - lastTurnAt >= TURN_MS) {
        await yieldToEventLoop();
        lastTurnAt = elapsed();
      }
    }
  } finally {
    work.return();
  }
  yield rebuild.result(elapsed() / 1000);
}

/** The result of {@link rebuildTiles} alone. */
export async function solveTiles(tiles: TileSet, options: RebuildOptions = {}): Promise<TileResult> {
  for await (const event of rebuildTiles(tiles, options)) if (event.type === "result") return event;
  throw new Error("the rebuild ended without a result");
}
