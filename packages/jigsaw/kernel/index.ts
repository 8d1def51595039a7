// The hot loops, in AssemblyScript. They allocate nothing: the host lays out the memory and passes
// addresses. src/engine/puzzle/kernel.ts declares this interface for TypeScript.
export { place, placedCount, useBoard, writeColumns } from "./board";
export { gatherLinks, pairPartition, scatterSides, useBuckets } from "./link";
export { packLines } from "./pack";
export { fingerprint, parsedCount, parseLines } from "./parse";
export { admitRow, copyRow, listCells, sweepRow, usePatch } from "./patch";
export { listMisfits } from "./seams";
export { unpackPieces } from "./unpack";
export { flood, scoutRow, sweep, useLinks } from "./walk";
export { usePuzzle } from "./words";
