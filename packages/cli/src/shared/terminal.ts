import { writeSync } from "node:fs";
import { printable } from "@puzzled/rpc/core";

// These write to the descriptors directly. It is synchronous, so a slow pipe slows the producer,
// and it spares each command the loading of Node's stream classes.

const STDOUT = 1;
const STDERR = 2;
const PROGRESS_INTERVAL_MS = 100;
const CLEAR_LINE = "\r\x1b[K";

/** Writes all of `data`, waiting if the descriptor is a full pipe. */
export function writeAll(descriptor: number, data: string | Uint8Array): void {
  const bytes = typeof data === "string" ? Buffer.from(data) : data;
  for (let offset = 0; offset < bytes.length; ) {
    try {
      offset += writeSync(descriptor, bytes, offset);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

export function isTerminal(descriptor: number = STDOUT): boolean {
  return (
    process.getBuiltinModule("node:fs").fstatSync(descriptor).isCharacterDevice() &&
    process.getBuiltinModule("node:tty").isatty(descriptor)
  );
}

let showsProgress: boolean | undefined;
let progressShownAt = 0;

function toStderr(text: string): void {
  try {
    writeAll(STDERR, text);
  } catch {
    // There is nowhere left to report this.
  }
}

export function clearProgress(): void {
  if (progressShownAt) toStderr(CLEAR_LINE);
  progressShownAt = 0;
}

/** Whether `progress` shows anything: only on a terminal. */
export function wantsProgress(): boolean {
  showsProgress ??= isTerminal(STDERR);
  return showsProgress;
}

/** Rewrites one line of standard error, at most ten times a second. */
export function progress(text: string): void {
  if (!wantsProgress() || Date.now() - progressShownAt < PROGRESS_INTERVAL_MS) return;
  toStderr(CLEAR_LINE + printable(text).slice(0, (process.stderr.columns || 80) - 1));
  progressShownAt = Date.now();
}

/** Writes part of the answer to standard output. If the reader has gone, the command ends quietly. */
export function write(data: string | Uint8Array): void {
  clearProgress();
  try {
    writeAll(STDOUT, data);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EPIPE") process.exit(0);
    throw error;
  }
}

/** Writes one line of the answer. */
export function print(line: string): void {
  write(`${line}\n`);
}

/** Writes a line that is not the answer, such as a summary, to standard error. */
export function note(text: string): void {
  clearProgress();
  toStderr(`${text.split("\n").map(printable).join("\n")}\n`);
}

export function warn(text: string): void {
  note(`warning: ${text}`);
}
