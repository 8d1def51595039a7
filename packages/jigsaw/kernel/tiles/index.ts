// Compares the sides of picture tiles, in AssemblyScript with 128-bit SIMD. It allocates nothing: the host lays out
// the memory. src/engine/tiles/compare/kernel.ts declares this interface for TypeScript.
//
// A side's record holds three runs of 16-bit features: what it predicts for its neighbour's edge, a weight for each of
// those predictions, and its own edge as a neighbour sees it. A 32-bit float, the side's scale, follows.

const VECTOR_BYTES: u32 = 16;

let records: u32 = 0;
let runBytes: u32 = 0;
let recordBytes: u32 = 0;
let errorUnit: f32 = 0;

/** A run has `features` entries, a multiple of 8. A weighted error of `1 / unit` doubles a mismatch. */
export function useSides(recordsAt: u32, features: u32, unit: f32): void {
  records = recordsAt;
  runBytes = 2 * features;
  recordBytes = 3 * runBytes + VECTOR_BYTES;
  errorUnit = unit;
}

function weightedError(predicted: u32, weights: u32, found: u32): v128 {
  return i32x4.dot_i16x8_s(i16x8.abs(i16x8.sub(v128.load(predicted), v128.load(found))), v128.load(weights));
}

/**
 * How badly two sides fit: the product, over both sides, of the side's scale and one plus the weighted absolute error of
 * its prediction. Its logarithm is proportional to the negative log-likelihood under a heavy-tailed error.
 */
export function mismatch(sideA: u32, sideB: u32): f32 {
  const run = runBytes;
  let a = records + sideA * recordBytes;
  let b = records + sideB * recordBytes;
  let errorsA = i32x4.splat(0);
  let errorsB = i32x4.splat(0);
  const end = a + run;
  do {
    errorsA = i32x4.add(errorsA, inline.always(weightedError(a, a + run, b + 2 * run)));
    errorsB = i32x4.add(errorsB, inline.always(weightedError(b, b + run, a + 2 * run)));
    a += VECTOR_BYTES;
    b += VECTOR_BYTES;
  } while (a < end);
  // Adds up both vectors at once, to A's total in lane 0 and B's in lane 1.
  const halves = f32x4.convert_i32x4_s(
    i32x4.add(v128.shuffle<i32>(errorsA, errorsB, 0, 4, 1, 5), v128.shuffle<i32>(errorsA, errorsB, 2, 6, 3, 7)),
  );
  const totals = f32x4.add(halves, v128.shuffle<f32>(halves, halves, 2, 3, 2, 3));
  const factorA = (errorUnit * f32x4.extract_lane(totals, 0) + 1) * load<f32>(a + 2 * run);
  const factorB = (errorUnit * f32x4.extract_lane(totals, 1) + 1) * load<f32>(b + 2 * run);
  return factorA * factorB;
}

// A table holds a list of candidates for each side, best first. An entry has 64 bits: the other side, then the bits of
// the mismatch, so that entries sort as integers. An empty entry has every bit set.

let listBytes: u32 = 0;

export function useLists(length: u32): void {
  listBytes = 8 * length;
}

/** The lowest bits of a mismatch are replaced by a hash of the pair, so that equal sides do not all list the same few. */
const TIE_BITS: u32 = 10;

function insert(list: u32, entry: u64): void {
  let at = list + listBytes - 8;
  for (; at > list && load<u64>(at - 8) > entry; at -= 8) store<u64>(at, load<u64>(at - 8));
  store<u64>(at, entry);
}

function offer(list: u32, entry: u64): void {
  if (entry < load<u64>(list + listBytes - 8)) insert(list, entry);
}

/**
 * Compares the sides of the tiles `first` to `end - 1` with those of every tile before `tileCount` that has a higher
 * number, and offers each pair to the lists of both sides. Unless `turned`, only opposite sides are compared.
 */
export function compareTiles(first: u32, end: u32, tileCount: u32, turned: bool, table: u32): void {
  const step: u32 = turned ? 1 : 4;
  // The block of tiles stays in the fastest cache while the others pass by once.
  for (let b: u32 = 4 * (first + 1); b < 4 * tileCount; b++) {
    const last = min<u32>(4 * end, b & ~3);
    const listB = table + b * listBytes;
    for (let a: u32 = 4 * first + (turned ? 0 : (b & 3) ^ 2); a < last; a += step) {
      const tie = (((a * 0x2c1b3c6d) ^ b) * 0x297a2d39) >> (32 - TIE_BITS);
      const key = u64(((reinterpret<u32>(inline.always(mismatch(a, b))) >> TIE_BITS) << TIE_BITS) | tie) << 32;
      inline.always(offer(table + a * listBytes, key | b));
      inline.always(offer(listB, key | a));
    }
  }
}

/** Offers the entries that another thread's table has for the sides `first` to `end - 1`. */
export function mergeTable(first: u32, end: u32, table: u32, other: u32): void {
  for (let list = first * listBytes; list < end * listBytes; list += listBytes) {
    for (let at = list; at < list + listBytes; at += 8) offer(table + list, load<u64>(other + at));
  }
}
