export { CSP_LIMITS } from "../../engine/limits.js";
export { readFlatZinc } from "./read.js";
export { type FlatZincEvent, type FlatZincOptions, type FlatZincSummary, solveFlatZinc } from "./run.js";
