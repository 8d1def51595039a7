import type { SolveFlatZincRequest } from "@puzzled/api/csp";
import { solveFlatZinc } from "@puzzled/csp-core/flatzinc";
import { PuzzledError } from "@puzzled/runtime";

/**
 * A checkpoint as FlatZinc prints it, on one line. Its values are those of the translated model, so the model is read
 * again here and started from them. Such a search first prints its start, and is left at that point.
 */
export async function checkpointText({ source, encoding }: SolveFlatZincRequest, start: number[]): Promise<string> {
  const options = {
    start,
    encoding: encoding || undefined,
    intermediate: true,
    threads: 1,
    timeLimitSeconds: Infinity,
  };
  for await (const event of solveFlatZinc(source.value ?? "", options)) {
    // The last line only marks the end of the solution.
    if (event.type === "output") return event.text.trimEnd().split("\n").slice(0, -1).join(" ");
    if (event.type === "warning") break;
  }
  throw new PuzzledError("FAILED_PRECONDITION", "ENGINE_CHANGED", "the server's release reads the model differently");
}
