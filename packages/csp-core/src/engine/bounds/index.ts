export { LinearBound } from "./linear-bound.js";
export { TourBound } from "./tour-bound.js";
