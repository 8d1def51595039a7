// `csp flatzinc` as MiniZinc calls it. Most models take less time to solve than commander and protobuf take to load, so
// this entry calls the engine without them. Any other command line goes to `csp/minizinc-solver.ts`.
import { CSP_LIMITS, solveFlatZinc } from "@puzzled/csp-core/flatzinc";
import { availableMemory, MemoryBudget } from "@puzzled/rpc/service";
import { readStandardCall, type StandardFlags, secondsLeft } from "../csp/minizinc-flags.js";
import { EXIT, reportFailure, stopOnInterrupt } from "../shared/exit.js";
import { readInput } from "../shared/input.js";
import { note, warn, write } from "../shared/terminal.js";

async function solve(path: string, flags: StandardFlags): Promise<number> {
  const file = readInput(path, CSP_LIMITS.maxFileBytes.default);
  const memory = new MemoryBudget(availableMemory()).open();
  const events = solveFlatZinc(file, {
    ...flags,
    allSolutions: flags.allSolutions || flags.numSolutions === 0,
    maxSolutions: flags.numSolutions || undefined,
    threads: flags.threads || 1,
    timeLimitSeconds: secondsLeft(flags) ?? Infinity,
    stop: stopOnInterrupt(),
    reserve: (bytes) => memory.reserve(bytes),
  });
  for await (const event of events) {
    if (event.type === "output") write(event.text);
    else if (event.type === "warning") warn(event.text);
    else if (event.type === "log") note(`% ${event.text}`);
  }
  return EXIT.answered;
}

const call = readStandardCall(process.argv.slice(2));
if (call) void solve(call.path, call.flags).catch(reportFailure).then(process.exit);
