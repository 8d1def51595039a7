export { connect, limitsOf } from "./connect.js";
export { addDetachOptions, type DetachOptions } from "./detach-options.js";
export { EXIT, noAnswer, stopOnInterrupt } from "./exit.js";
export { readInput, streamInput } from "./input.js";
export {
  addCommonOptions,
  addExamples,
  addSearchOptions,
  addServerOptions,
  type CommonOptions,
  seconds,
  wholeNumber,
} from "./options.js";
export { checkWritable, type Output, openOutput, writeOutput } from "./output.js";
export { clearProgress, isTerminal, note, print, progress, wantsProgress, warn, warnOf, write } from "./terminal.js";
