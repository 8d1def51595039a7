export type { Damage } from "./damage.js";
export { type GeneratedPuzzle, generatePuzzle, type Origin, type Recipe } from "./generate.js";
