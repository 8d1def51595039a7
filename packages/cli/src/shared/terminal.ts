import { writeSync } from "node:fs";
import { printable, printableLines, withFlags } from "@puzzled/runtime";

// These write to the descriptors directly. It is synchronous, so a slow pipe slows the producer,
// and it spares each command the loading of Node's stream classes.

const STDOUT = 1;
const STDERR = 2;
const PROGRESS_INTERVAL_MS = 100;
/** A pipe that has taken nothing for this long is not being read. */
const STUCK_MS = 100;
/** Any pipe takes this much without waiting. */
const PIPE_BYTES = 16 * 2 ** 10;
const CLEAR_LINE = "\r\x1b[K";

/**
 * A Windows console reads bytes in its own code page, which garbles "×". Node's stream for it converts from UTF-8.
 */
function windowsConsole(descriptor: number): NodeJS.WriteStream | undefined {
  if (process.platform !== "win32" || descriptor > STDERR || !isTerminal(descriptor)) return undefined;
  return descriptor === STDOUT ? process.stdout : process.stderr;
}

/** Writes all of `data`, waiting if the descriptor is a full pipe. */
export function writeAll(descriptor: number, data: string | Uint8Array): void {
  const stream = windowsConsole(descriptor);
  if (stream) {
    stream.write(data);
    return;
  }
  const bytes = typeof data === "string" ? Buffer.from(data) : data;
  let restoreSignals: (() => void) | undefined;
  try {
    for (let offset = 0, waitedMs = 0; offset < bytes.length; ) {
      try {
        offset += writeSync(descriptor, bytes, offset);
        waitedMs = 0;
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
        if (++waitedMs > STUCK_MS) restoreSignals ??= unhandleSignals();
        pause(1);
      }
    }
  } finally {
    restoreSignals?.();
  }
}

export function pause(milliseconds: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
}

/** Signal handlers cannot run while a write waits. Without them, Ctrl-C still ends the process. */
function unhandleSignals(): () => void {
  const handlers = (["SIGINT", "SIGTERM"] as const).flatMap((signal) =>
    process.listeners(signal).map((listener) => ({ signal, listener })),
  );
  for (const { signal, listener } of handlers) process.off(signal, listener);
  return () => {
    for (const { signal, listener } of handlers) process.on(signal, listener);
  };
}

export function isTerminal(descriptor: number = STDOUT): boolean {
  return (
    process.getBuiltinModule("node:fs").fstatSync(descriptor).isCharacterDevice() &&
    process.getBuiltinModule("node:tty").isatty(descriptor)
  );
}

let showsProgress: boolean | undefined;
let progressShownAt = 0;
let written = 0;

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

/** Writes part of the answer to standard output, with control characters in text spelled out. If the reader has gone, the command ends quietly. */
export function write(data: string | Uint8Array): void {
  clearProgress();
  written += data.length;
  // Opening the stream makes a pipe non-blocking, which lets `writeAll` see that it is stuck.
  if (written > PIPE_BYTES && process.listenerCount("SIGINT") > 0) void process.stdout;
  try {
    writeAll(STDOUT, typeof data === "string" ? printableLines(data) : data);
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

const warned = new Set<string>();

/** Shows a reply's warnings, but none twice, since a command may send one file in several calls. Returns the reply. */
export function warnOf<T extends { warnings: readonly string[] }>(reply: T): T {
  for (const text of reply.warnings) if (warned.size < warned.add(text).size) warn(text);
  return reply;
}

export function warn(text: string): void {
  note(`warning: ${withFlags(text)}`);
}
