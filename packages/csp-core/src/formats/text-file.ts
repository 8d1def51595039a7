import { decodeText } from "@puzzled/text";
import type { MemoryAccount } from "../engine/spec/memory-account.js";

/** A file's text, however it was saved, within the size that `limitName` allows. */
export function textOf(
  file: Uint8Array | string,
  memory: MemoryAccount,
  encoding?: string,
  limitName: "maxFileBytes" | "maxSudokuBytes" = "maxFileBytes",
): string {
  const reserve = (bytes: number): void => memory.reserve(bytes);
  return decodeText(file, { maxBytes: memory.limits[limitName], limitName, encoding, reserve });
}
