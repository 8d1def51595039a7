export { drawAssembled, drawLoose } from "./draw.js";
export type { DrawablePlacements, DrawablePuzzle } from "./types.js";
