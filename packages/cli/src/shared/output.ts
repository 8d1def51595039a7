import { accessSync, closeSync, constants, openSync, realpathSync, renameSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { exitOnSignals } from "./exit.js";
import { fileError } from "./input.js";
import { write, writeAll } from "./terminal.js";

export interface Output {
  write(data: string | Uint8Array): void;
  /** Puts the file in place. Until then, and if this is never called, an existing file is untouched. */
  commit(): void;
}

function attempt<T>(path: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw fileError("write", path, error);
  }
}

/** Fails now, not after the work, if `path` could not be written. */
export function checkWritable(path: string | undefined): void {
  if (path === undefined || path === "-") return;
  attempt(path, () => {
    const existing = statSync(path, { throwIfNoEntry: false });
    if (existing?.isDirectory()) throw Object.assign(new Error(), { code: "EISDIR" });
    accessSync(existing ? path : dirname(path), constants.W_OK);
  });
}

let drafts = 0;

/** A file that is written beside its place and renamed when whole, or standard output for `-`. */
export function openOutput(path: string): Output {
  if (path === "-" || path === "/dev/stdout") return { write, commit() {} };
  checkWritable(path);
  const existing = statSync(path, { throwIfNoEntry: false });
  // A device or a pipe cannot be replaced, so it is written directly.
  const isDirect = existing !== undefined && !existing.isFile();
  const target = existing && !isDirect ? realpathSync(path) : path;
  const draft = isDirect
    ? path
    : join(dirname(target), `.${basename(target).slice(0, 60)}.${process.pid}-${drafts++}.part`);
  let descriptor: number | undefined;
  // Not before it is needed, since a process that is killed outright leaves its draft behind.
  function open(): number {
    if (descriptor !== undefined) return descriptor;
    if (!isDirect) {
      exitOnSignals();
      process.once("exit", () => rmSync(draft, { force: true }));
    }
    descriptor = openSync(draft, isDirect ? "w" : "wx", existing?.mode);
    return descriptor;
  }
  return {
    write: (data) => attempt(path, () => writeAll(open(), data)),
    commit: () =>
      attempt(path, () => {
        closeSync(open());
        if (!isDirect) renameSync(draft, target);
      }),
  };
}

/** Writes a whole file, all or nothing. */
export function writeOutput(path: string, data: string | Uint8Array): void {
  const output = openOutput(path);
  output.write(data);
  output.commit();
}
