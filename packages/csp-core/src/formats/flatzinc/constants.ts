import { MAX_VALUE } from "../../engine/model/types.js";
import type { Value } from "./program.js";

const packedLists = new WeakMap<readonly Value[], Int32Array>();

export function fitsInt32(value: number): boolean {
  return Math.abs(value) <= MAX_VALUE;
}

/** A list as 32-bit constants, if that is all it holds. A table that many constraints name is packed once, and shared. */
export function asConstants(list: readonly Value[]): Int32Array | undefined {
  if (typeof list[0] !== "number") return undefined;
  let packed = packedLists.get(list);
  if (packed === undefined && list.every((value): value is number => typeof value === "number" && fitsInt32(value))) {
    packed = new Int32Array(list);
    packedLists.set(list, packed);
  }
  return packed;
}

/** Whether a list is all constants, and long enough to be checked and stored once, however often it is used. */
export function isTable(list: readonly Value[]): boolean {
  return list.length >= 64 && asConstants(list) !== undefined;
}
