import type { TestContext } from "vitest";
import { findProgram } from "../support/programs.js";

export { findProgram, findPython } from "../support/programs.js";

/**
 * The path of a program that the test cannot do without. If it is missing, the test is skipped by
 * name for a user, and fails in CI. Pass `found` for something that is not simply a name on PATH.
 */
export function needs(context: TestContext, name: string, found: string | undefined = findProgram(name)): string {
  if (found) return found;
  if (process.env.CI) throw new Error(`${name} is not installed, and CI must run this test`);
  return context.skip(`${name} is not installed`);
}
