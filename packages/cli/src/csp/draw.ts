import { DrawingFormat } from "@puzzled/api/csp";
import { cspService } from "@puzzled/csp-core/service";
import { connect, openOutput } from "../shared/index.js";
import type { CspOptions, Problem } from "./options.js";

/**
 * Writes a drawing to a file, or to standard output for `-`. It is drawn in this process, so an answer in hand is never
 * lost to a busy server.
 */
async function draw(
  path: string,
  format: DrawingFormat,
  problem: Problem,
  values: number[],
  options: CspOptions,
): Promise<void> {
  const client = await connect(cspService, { ...options, server: undefined });
  const output = openOutput(path);
  for await (const { text } of client.draw({ problem, values, format })) output.write(text);
  output.commit();
}

export function printBoard(problem: Problem, values: number[], options: CspOptions): Promise<void> {
  return draw("-", DrawingFormat.TEXT, problem, values, options);
}

/** Writes the picture that `--out` asks for, if it does. */
export async function savePicture(problem: Problem, values: number[], options: CspOptions): Promise<void> {
  if (options.out !== undefined) await draw(options.out, DrawingFormat.SVG, problem, values, options);
}
