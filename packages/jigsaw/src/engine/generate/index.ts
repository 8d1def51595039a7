export { type GeneratedPuzzle, generatePuzzle, type Origin, type Recipe } from "./generate.js";
