// Compares the sides of picture tiles, in AssemblyScript with 128-bit SIMD. It allocates nothing: the host lays out
// the memory. src/engine/tiles/compare/kernel.ts declares this interface for TypeScript.
//
// A side's record is a run of groups of eight 16-bit features. A group has three vectors: what the side predicts for its
// neighbour's edge, a weight for each of those predictions, and its own edge as a neighbour sees it. The last group is
// followed by a 32-bit float, the side's scale.

const WEIGHTS: u32 = 16;
const EDGE: u32 = 32;
const GROUP_BYTES: u32 = 48;
/** The loops take two groups at a time. */
const STEP_BYTES: u32 = 2 * GROUP_BYTES;

let records: u32 = 0;
let featureBytes: u32 = 0;
let recordBytes: u32 = 0;
let errorUnit: f32 = 0;

/** `features` is a multiple of 16. A weighted error of `1 / unit` doubles a mismatch. */
export function useSides(recordsAt: u32, features: u32, unit: f32): void {
  records = recordsAt;
  featureBytes = (features / 8) * GROUP_BYTES;
  recordBytes = featureBytes + 16;
  errorUnit = unit;
}

/** The weighted absolute errors of one step of the predictions at `a` against the edge at `b`, in four partial sums. */
function errorsOf(a: u32, b: u32): v128 {
  const first = i16x8.abs(i16x8.sub(v128.load(a), v128.load(b, EDGE)));
  const second = i16x8.abs(i16x8.sub(v128.load(a, GROUP_BYTES), v128.load(b, GROUP_BYTES + EDGE)));
  return i32x4.add(
    i32x4.dot_i16x8_s(first, v128.load(a, WEIGHTS)),
    i32x4.dot_i16x8_s(second, v128.load(a, GROUP_BYTES + WEIGHTS)),
  );
}

/** The product, over both sides, of one plus the side's error. */
function combine(errorsA: v128, errorsB: v128): f32 {
  // Adds up both vectors at once, to A's total in lane 0 and B's in lane 1.
  const halves = f32x4.convert_i32x4_s(
    i32x4.add(v128.shuffle<i32>(errorsA, errorsB, 0, 4, 1, 5), v128.shuffle<i32>(errorsA, errorsB, 2, 6, 3, 7)),
  );
  const totals = f32x4.add(halves, v128.shuffle<f32>(halves, halves, 2, 3, 2, 3));
  return (errorUnit * f32x4.extract_lane(totals, 0) + 1) * (errorUnit * f32x4.extract_lane(totals, 1) + 1);
}

function mismatchOf(recordA: u32, recordB: u32): f32 {
  const end = recordA + featureBytes;
  let errorsA = i32x4.splat(0);
  let errorsB = i32x4.splat(0);
  let a = recordA;
  let b = recordB;
  do {
    errorsA = i32x4.add(errorsA, inline.always(errorsOf(a, b)));
    errorsB = i32x4.add(errorsB, inline.always(errorsOf(b, a)));
    a += STEP_BYTES;
    b += STEP_BYTES;
  } while (a < end);
  return inline.always(combine(errorsA, errorsB)) * (load<f32>(a) * load<f32>(b));
}

/**
 * How badly two sides fit: the product, over both sides, of the side's scale and one plus the weighted absolute error of
 * its prediction. Its logarithm is proportional to the negative log-likelihood under a heavy-tailed error.
 */
export function mismatch(sideA: u32, sideB: u32): f32 {
  return inline.always(mismatchOf(records + sideA * recordBytes, records + sideB * recordBytes));
}

// A table holds a list of candidates for each side, best first. An entry has 64 bits: the other side, then the bits of
// the mismatch, so that entries sort as integers. An empty entry has every bit set.

let listBytes: u32 = 0;
let coarseLimit: f32 = 0;

/**
 * A record's first step holds its coarse colours. A pair that differs by more than `limit` in those alone is not
 * compared further, and is on no list.
 */
export function useLists(length: u32, limit: f32): void {
  listBytes = 8 * length;
  coarseLimit = limit;
}

/** These bits of a mismatch are replaced by a hash of the pair, so that equal sides do not all list the same few. */
const TIE_MASK: u32 = 0x3ff;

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
 * number, and offers each pair to the lists of both sides. Unless `turned`, only opposite sides are compared. The table
 * is followed by room for a 32-bit number for each side of the block.
 */
export function compareTiles(first: u32, end: u32, tileCount: u32, turned: bool, table: u32): void {
  const scratch = table + 4 * tileCount * listBytes;
  const step: u32 = turned ? 1 : 4;
  const stride = step * recordBytes;
  const limit = coarseLimit;
  // The block of tiles stays in the fastest cache while the others pass by once.
  for (let b: u32 = 4 * (first + 1); b < 4 * tileCount; b++) {
    const last = min<u32>(4 * end, b & ~3);
    const recordB = records + b * recordBytes;
    // The sides that pass are listed without a branch, which the processor could not predict.
    let passed = scratch;
    let side: u32 = 4 * first + (turned ? 0 : (b & 3) ^ 2);
    for (let record = records + side * recordBytes; side < last; side += step, record += stride) {
      const errorsA = inline.always(errorsOf(record, recordB));
      const errorsB = inline.always(errorsOf(recordB, record));
      store<u32>(passed, side);
      passed += u32(inline.always(combine(errorsA, errorsB)) <= limit) << 2;
    }
    for (let at = scratch; at < passed; at += 4) {
      const a = load<u32>(at);
      const bits = reinterpret<u32>(inline.always(mismatchOf(records + a * recordBytes, recordB)));
      const tie = ((((a * 0x2c1b3c6d) ^ b) * 0x297a2d39) >> 20) & TIE_MASK;
      const key = u64((bits & ~TIE_MASK) | tie) << 32;
      inline.always(offer(table + a * listBytes, key | b));
      inline.always(offer(table + b * listBytes, key | a));
    }
  }
}

/** Offers the entries that another thread's table has for the sides `first` to `end - 1`. */
export function mergeTable(first: u32, end: u32, table: u32, other: u32): void {
  for (let list = first * listBytes; list < end * listBytes; list += listBytes) {
    for (let at = list; at < list + listBytes; at += 8) offer(table + list, load<u64>(other + at));
  }
}
