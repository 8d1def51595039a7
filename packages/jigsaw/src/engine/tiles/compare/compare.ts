import type { Work, WorkMeter } from "@puzzled/runtime";
import { Arena, type Region } from "../../puzzle/arena.js";
import type { TileSet } from "../tile-set.js";
import { type BlockPlan, compareNextBlock, newCounters, openBlocks, waitForBlocks, withdrawBlocks } from "./blocks.js";
import { ERROR_UNIT, SideDescriber } from "./features.js";
import { createTileKernel } from "./kernel.js";
import { CANDIDATES, Seams } from "./seams.js";

const ENTRY_BYTES = 8;
/** A thread takes about as long to start as it takes to compare this many features. */
const FEATURES_PER_THREAD = 4e8;
/** About 10 ms of work. */
const MAX_FEATURES_PER_BLOCK = 6e7;
/** The records of this many tiles fit the fastest cache. */
const MAX_TILES_PER_BLOCK = 16;
/**
 * In a puzzle with at least this many features to compare, pairs whose coarse colours differ by more than the limit are
 * not compared further. That is 3 to 5 times as fast. The few true seams that it hides are closed by their neighbours,
 * except in a blank sky.
 */
const SCREENS = [
  { fromFeatures: 4e9, limit: 9 },
  { fromFeatures: 1e9, limit: 24 },
];

export interface CompareOptions {
  turned: boolean;
  threads: number;
  reserve?(bytes: number): void;
}

function startHelper(plan: BlockPlan, table: Region): void {
  const { Worker } = process.getBuiltinModule("node:worker_threads");
  const helper = new Worker(new URL("./jigsaw-tiles.worker.js", import.meta.url), {
    workerData: { plan, table: table.at },
  });
  // One that fails to start has taken no block, and the others do its share.
  helper.on("error", () => {}).unref();
}

/** Compares every side with every side that could touch it, and keeps the best few for each. */
export function* compareSides(tiles: TileSet, options: CompareOptions, meter: WorkMeter): Work<Seams> {
  const { turned } = options;
  const sideCount = 4 * tiles.count;
  const describer = new SideDescriber(tiles);
  const featuresPerTile = describer.features * sideCount * (turned ? 4 : 1);
  const features = (featuresPerTile * tiles.count) / 2;
  const coarseLimit = SCREENS.find(({ fromFeatures }) => features >= fromFeatures)?.limit ?? Number.POSITIVE_INFINITY;
  const threads = Math.min(options.threads, Math.ceil(features / FEATURES_PER_THREAD));
  const recordBytes = 2 * describer.recordLength * sideCount;
  // The lists, and the kernel's note of a block's sides.
  const tableBytes = ENTRY_BYTES * CANDIDATES * sideCount + 16 * MAX_TILES_PER_BLOCK;
  options.reserve?.(recordBytes + threads * tableBytes);

  const arena = new Arena(recordBytes + threads * tableBytes, threads > 1);
  const records = arena.allocate(recordBytes);
  const tables = Array.from({ length: threads }, () => arena.allocate(tableBytes));
  const { buffer } = arena.memory;
  const entries = new Int16Array(buffer, records.at, recordBytes / 2);
  const scales = new Float32Array(buffer, records.at, recordBytes / 4);
  const describe = (from: number, to: number): void => {
    for (let side = from; side < to; side++) describer.describe(side, entries, scales);
  };

  const plan: BlockPlan = {
    kernel: {
      memory: arena.memory,
      sides: [records.at, describer.features, ERROR_UNIT],
      lists: [CANDIDATES, coarseLimit],
    },
    tileCount: tiles.count,
    tilesPerBlock: Math.min(MAX_TILES_PER_BLOCK, Math.ceil(MAX_FEATURES_PER_BLOCK / featuresPerTile)),
    turned,
    counters: newCounters(),
  };
  const kernel = createTileKernel(plan.kernel);
  const [own, ...others] = tables;
  try {
    for (const table of tables) {
      arena.int32(table).fill(-1);
      if (table !== own) startHelper(plan, table);
      yield;
    }
    yield* meter.inRanges(sideCount, describe, 16 * tiles.tileSize);
    openBlocks(plan);
    while (compareNextBlock(plan, kernel, own.at) || !waitForBlocks(plan)) yield;
  } finally {
    withdrawBlocks(plan);
  }
  for (const other of others) {
    yield* meter.inRanges(sideCount, (from, to) => kernel.mergeTable(from, to, own.at, other.at), CANDIDATES);
  }
  const seams = new Seams(tiles.count, turned, kernel, describer.sharpness);
  yield* seams.calibrate(arena.int32(own), meter);
  return seams;
}
