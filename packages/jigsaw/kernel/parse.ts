// biome-ignore-all lint/correctness/noPrecisionLoss: AssemblyScript has 64-bit integers.
// Reads the lines of pieces that need no repair, 32 characters of a word at a time.
import { blockCount, capacity, greys, wordAt, wordLength } from "./words";

const LINE_FEED: u32 = 0x0a;
const RETURN: u32 = 0x0d;
const SPACE: u32 = 0x20;
const ZERO: u32 = 0x30;
const ONE: u64 = 1;
/** A bit for each of tab, space, comma and semicolon. */
const SEPARATORS: u64 = (ONE << 0x09) | (ONE << 0x20) | (ONE << 0x2c) | (ONE << 0x3b);
/** The bits of a block that mark `+`. */
const PLUS_BITS: u64 = 0x0000ffff0000ffff;

let parsed: u32 = 0;
let digest: u64 = 0;

/** Pieces read so far. Those past the last one are counted, and overwrite a spare slot. */
export function parsedCount(): u32 {
  return parsed;
}

/** A hash of the pieces read so far, in their order. It does not depend on how they were spaced. */
export function fingerprint(): u64 {
  return digest;
}

export function absorb(hash: u64, value: u64): u64 {
  const product = (hash ^ value) * 0x9e3779b97f4a7c15;
  return product ^ (product >> 29);
}

/** Where the words of the next piece go. */
export function nextWords(): usize {
  return inline.always(wordAt(min(parsed, capacity) << 2));
}

/** Ends a piece whose words are stored. `hash` has absorbed each of their blocks. */
export function addPiece(grey: u32, hash: u64): void {
  store<u8>(greys + min(parsed, capacity), grey);
  digest = inline.always(absorb(digest, hash + grey + 1));
  parsed++;
}

function isSeparator(byte: u32): bool {
  return byte < 64 && ((SEPARATORS >> byte) & 1) !== 0;
}

function skipSeparators(start: usize): usize {
  let at = start;
  while (inline.always(isSeparator(load<u8>(at)))) at++;
  return at;
}

/** The length of the line end at `at`: LF, CR, CRLF, or CRLF that was converted twice. Else 0. */
function lineEndLength(at: usize): u32 {
  const first: u32 = load<u8>(at);
  if (first === LINE_FEED) return 1;
  if (first !== RETURN) return 0;
  if (load<u8>(at, 1) === LINE_FEED) return 2;
  return load<u8>(at, 1) === RETURN && load<u8>(at, 2) === LINE_FEED ? 3 : 1;
}

// V8 rebuilds a constant vector at each use. Read from a global, it stays in a register.
// biome-ignore-start lint/style/useConst: see above.
export let plusVector = i8x16.splat(0x2b);
export let minusVector = i8x16.splat(0x2d);
export let levelVector = i8x16.splat(0x3d);
let reversalVector = i8x16(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0);
// biome-ignore-end lint/style/useConst: see above.

/** The complement of a half block. A character that is none of the three is marked as both `+` and `-`. */
function unmarked(text: v128, plus: v128, minus: v128, level: v128): u64 {
  const isLevel = i8x16.eq(text, level);
  const notPlus = i8x16.bitmask(v128.or(isLevel, i8x16.eq(text, minus)));
  const notMinus = i8x16.bitmask(v128.or(isLevel, i8x16.eq(text, plus)));
  return <u32>(notPlus | (notMinus << 16));
}

/** The block of the 16 characters from `front` on, and the 16 before `back`. */
function packBlock(front: usize, back: usize, plus: v128, minus: v128, level: v128, reversal: v128): u64 {
  const backwards = i8x16.swizzle(v128.load(back - 16), reversal);
  const low = inline.always(unmarked(v128.load(front), plus, minus, level));
  return ~(low | (inline.always(unmarked(backwards, plus, minus, level)) << 32));
}

/** The bits of a word's last block that are in use, when it holds `characters` from each end. */
function bitsFor(characters: u32): u64 {
  return ((ONE << characters) - 1) * 0x0001000100010001;
}

/**
 * The fast path of `parseLines`, with no loop inside a line: for words of one block, single spaces, a grey of up to
 * three digits, and LF or CRLF. Returns the address of the first line that is otherwise.
 */
function parsePlainLines(start: usize, end: usize): usize {
  const plus = plusVector;
  const minus = minusVector;
  const level = levelVector;
  const reversal = reversalVector;
  const length = wordLength;
  const step = length + 1;
  const used = inline.always(bitsFor(step >> 1));
  let line = start;
  while (line + 4 * step < end) {
    const second = line + step;
    const third = second + step;
    const fourth = third + step;
    const greyAt = fourth + step;
    const gaps =
      (<u32>load<u8>(second - 1) ^ SPACE) |
      (<u32>load<u8>(third - 1) ^ SPACE) |
      (<u32>load<u8>(fourth - 1) ^ SPACE) |
      (<u32>load<u8>(greyAt - 1) ^ SPACE);
    if (gaps !== 0) break;

    // A branch on the number of digits would often be mispredicted. Digits have bit 4 set, and line ends do not.
    const text = load<u32>(greyAt);
    const digitCount = ctz(~text & 0x10101010) >> 3;
    const digits = (text ^ 0x30303030) << (32 - 8 * digitCount);
    const grey = 100 * ((digits >> 8) & 0xff) + 10 * ((digits >> 16) & 0xff) + (digits >> 24);
    const nonDigits = ((digits + 0x76767676) | digits) & 0x80808080;
    if (digitCount - 1 > 2 || (nonDigits | (grey >> 8)) !== 0) break;
    let lineEnd = greyAt + digitCount;
    if (<u32>load<u8>(lineEnd) === RETURN) lineEnd++;
    if (<u32>load<u8>(lineEnd) !== LINE_FEED) break;

    const a = inline.always(packBlock(line, second - 1, plus, minus, level, reversal)) & used;
    const b = inline.always(packBlock(second, third - 1, plus, minus, level, reversal)) & used;
    const c = inline.always(packBlock(third, fourth - 1, plus, minus, level, reversal)) & used;
    const d = inline.always(packBlock(fourth, greyAt - 1, plus, minus, level, reversal)) & used;
    if ((((a & (a >> 16)) | (b & (b >> 16)) | (c & (c >> 16)) | (d & (d >> 16))) & PLUS_BITS) !== 0) break;
    const out = inline.always(nextWords());
    store<u64>(out, a);
    store<u64>(out, b, 8);
    store<u64>(out, c, 16);
    store<u64>(out, d, 24);
    inline.always(addPiece(grey, absorb(absorb(absorb(absorb(0, a), b), c), d)));
    line = lineEnd + 1;
  }
  return line;
}

/**
 * Stores the piece of each line from `start` on, and returns the address of the first line that is
 * anything but four words of the right length and a grey, or `end`. The text must end with a line
 * end and be followed by a zero byte, with 16 readable bytes on either side.
 */
export function parseLines(start: usize, end: usize): usize {
  const length = wordLength;
  // Whole blocks take this many characters from each end. The last block takes what is left of each
  // half, the middle character going to both.
  const wholeReach = (blockCount - 1) << 4;
  const lastBlockBits = bitsFor(((length + 1) >> 1) - wholeReach);
  const plus = plusVector;
  const minus = minusVector;
  const level = levelVector;
  const reversal = reversalVector;

  let line = blockCount === 1 ? parsePlainLines(start, end) : start;
  while (line < end) {
    let out = inline.always(nextWords());
    let doubleMarks: u64 = 0;
    let hash: u64 = 0;
    let at = inline.always(skipSeparators(line));

    for (let rank = 0; rank < 4; rank++) {
      const wordEnd = at + length;
      if (wordEnd >= end) return line;
      for (let reach: u32 = 0; reach < wholeReach; reach += 16, out += 8) {
        const block = inline.always(packBlock(at + reach, wordEnd - reach, plus, minus, level, reversal));
        store<u64>(out, block);
        doubleMarks |= block & (block >> 16);
        hash = absorb(hash, block);
      }
      const block =
        inline.always(packBlock(at + wholeReach, wordEnd - wholeReach, plus, minus, level, reversal)) & lastBlockBits;
      store<u64>(out, block);
      out += 8;
      doubleMarks |= block & (block >> 16);
      hash = inline.always(absorb(hash, block));

      const after: u32 = load<u8>(wordEnd);
      if (after !== SPACE && !inline.always(isSeparator(after))) return line;
      at = inline.always(skipSeparators(wordEnd + 1));
    }
    if ((doubleMarks & PLUS_BITS) !== 0) return line;

    let grey = <u32>load<u8>(at++) - ZERO;
    if (grey > 9) return line;
    for (let digit = <u32>load<u8>(at) - ZERO; digit <= 9; digit = <u32>load<u8>(++at) - ZERO) {
      grey = grey * 10 + digit;
      if (grey > 255) return line;
    }
    if (<u32>load<u8>(at) === LINE_FEED) {
      line = at + 1;
    } else {
      at = inline.always(skipSeparators(at));
      const ending = inline.always(lineEndLength(at));
      if (ending === 0) return line;
      line = at + ending;
    }
    inline.always(addPiece(grey, hash));
  }
  return line;
}
