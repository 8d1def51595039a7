import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import { PUZZLED } from "../support/puzzled.js";

export { PUZZLED, type RunningServer, serve } from "../support/puzzled.js";

export interface Outcome {
  status: number | null;
  stdout: string;
  stderr: string;
}

export interface RunOptions {
  cwd?: string;
  input?: string | Uint8Array;
  env?: NodeJS.ProcessEnv;
}

/** Collects what a process prints, until it ends. */
export async function outcomeOf(child: ChildProcess): Promise<Outcome> {
  const stdout: Buffer[] = [];
  const stderr: Buffer[] = [];
  child.stdout?.on("data", (chunk) => stdout.push(chunk));
  child.stderr?.on("data", (chunk) => stderr.push(chunk));
  const [status] = await once(child, "close");
  return { status, stdout: Buffer.concat(stdout).toString(), stderr: Buffer.concat(stderr).toString() };
}

/** Runs any program to its end. */
export function run(program: string, args: string[], { cwd, input, env }: RunOptions = {}): Promise<Outcome> {
  const child = spawn(program, args, { cwd, env: { ...process.env, ...env } });
  child.stdin.on("error", () => {}); // It may end without reading its input.
  child.stdin.end(input);
  return outcomeOf(child);
}

/** Runs the built command to its end. */
export function puzzled(args: string[], options?: RunOptions): Promise<Outcome> {
  return run(process.execPath, [PUZZLED, ...args], options);
}

/** A new folder, removed when the test file ends. Call it at the top of the file. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "puzzled-test-"));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Runs a program that must succeed, and returns what it printed. */
export async function succeed(program: string, args: string[], options?: RunOptions): Promise<string> {
  const { status, stdout, stderr } = await run(program, args, options);
  if (status !== 0) throw new Error(`${program} ${args.join(" ")} ended with ${status}:\n${stderr}${stdout}`);
  return stdout;
}

/** Generates a puzzle with distinct codes in `folder`, and returns its path. */
export async function generatePuzzle(folder: string, size: string): Promise<string> {
  const path = join(folder, `puzzle-${size}.txt`);
  await succeed(process.execPath, [PUZZLED, "jigsaw", "generate", "--size", size, "--out", path]);
  return path;
}
