import { InputError, messageOf } from "./errors.js";
import { quote } from "./escape.js";

const CAUSES: Record<string, string> = {
  ENOENT: "no such file or folder",
  EISDIR: "it is a folder",
  ENOTDIR: "part of the path is not a folder",
  EACCES: "permission denied",
  EROFS: "the file system is read-only",
  ENOSPC: "the disk is full",
};

/** A failure of the file system, in plain words. */
export function fileError(action: "read" | "write", path: string, error: unknown): InputError {
  const cause = CAUSES[(error as NodeJS.ErrnoException).code ?? ""] ?? messageOf(error);
  return new InputError("FILE_ERROR", `cannot ${action} ${quote(path, 200)}: ${cause}`);
}
