import { setFlagsFromString } from "node:v8";

/** The most that V8 would choose by itself. */
const GROWTH_PERCENT = 300;

let holders = 0;

/**
 * Lets the heap grow further between full collections, until the returned function is called. V8 counts buffers as growth,
 * and gives a heap as small as a gateway's about 24 MB. The segments that a large upload has in flight take most of that,
 * so collections would run back to back and double the upload's cost.
 */
export function holdHeapHeadroom(): () => void {
  if (holders++ === 0) setFlagsFromString(`--heap-growing-percent=${GROWTH_PERCENT}`);
  return () => {
    if (--holders === 0) setFlagsFromString("--heap-growing-percent=0");
  };
}
