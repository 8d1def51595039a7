// Reads the lines of pieces that need no repair, 32 characters of a word at a time.
import { blockCount, greys, height, width, wordAt, wordLength } from "./words";

const TAB: u32 = 0x09;
const LINE_FEED: u32 = 0x0a;
const RETURN: u32 = 0x0d;
const SPACE: u32 = 0x20;
const COMMA: u32 = 0x2c;
const ZERO: u32 = 0x30;
const SEMICOLON: u32 = 0x3b;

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

function absorb(hash: u64, value: u64): u64 {
  const product = (hash ^ value) * 0x9e3779b97f4a7c15;
  return product ^ (product >> 29);
}

function isSeparator(byte: u32): bool {
  return byte === SPACE || byte === TAB || byte === COMMA || byte === SEMICOLON;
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

/**
 * Stores the piece of each line from `start` on, and returns the address of the first line that is
 * anything but four words of the right length and a grey, or `end`. The text must end with a line
 * end and be followed by a zero byte, with 16 readable bytes on either side.
 */
export function parseLines(start: usize, end: usize): usize {
  const length = wordLength;
  const lastBlock = blockCount - 1;
  const spareSlot = width * height;
  // The last block takes what is left of each half, the middle character going to both.
  const lastLanes = i8x16.lt_u(
    i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15),
    i8x16.splat(<i8>(((length + 1) >> 1) - (lastBlock << 4))),
  );
  const allLanes = i8x16.splat(-1);
  const plus = i8x16.splat(0x2b);
  const minus = i8x16.splat(0x2d);
  const level = i8x16.splat(0x3d);

  let line = start;
  while (line < end) {
    const piece = min(parsed, spareSlot);
    let out = wordAt(piece << 2);
    let strays = i8x16.splat(0);
    let hash: u64 = 0;
    let at = inline.always(skipSeparators(line));

    for (let rank = 0; rank < 4; rank++) {
      const wordEnd = at + length;
      if (wordEnd >= end) return line;
      for (let block: u32 = 0; block <= lastBlock; block++) {
        const lanes = block === lastBlock ? lastLanes : allLanes;
        const tail = v128.load(wordEnd - 16 - (block << 4));
        const front = v128.bitselect(v128.load(at + (block << 4)), level, lanes);
        const back = v128.bitselect(
          i8x16.shuffle(tail, tail, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0),
          level,
          lanes,
        );
        const frontPlus = i8x16.eq(front, plus);
        const frontMinus = i8x16.eq(front, minus);
        const backPlus = i8x16.eq(back, plus);
        const backMinus = i8x16.eq(back, minus);
        const frontKnown = v128.or(v128.or(frontPlus, frontMinus), i8x16.eq(front, level));
        const backKnown = v128.or(v128.or(backPlus, backMinus), i8x16.eq(back, level));
        strays = v128.or(strays, v128.not(v128.and(frontKnown, backKnown)));

        const low = <u32>(i8x16.bitmask(frontPlus) | (i8x16.bitmask(frontMinus) << 16));
        const high = <u32>(i8x16.bitmask(backPlus) | (i8x16.bitmask(backMinus) << 16));
        const packed = <u64>low | ((<u64>high) << 32);
        store<u64>(out, packed);
        out += 8;
        hash = inline.always(absorb(hash, packed));
      }
      if (!inline.always(isSeparator(load<u8>(wordEnd)))) return line;
      at = wordEnd + 1;
      // Most often the next word starts at once, which the checks above will find out if it does not.
      if (inline.always(isSeparator(load<u8>(at)))) at = skipSeparators(at);
    }
    if (v128.any_true(strays)) return line;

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
    store<u8>(greys + piece, grey);
    digest = inline.always(absorb(digest, hash + grey + 1));
    parsed++;
  }
  return line;
}
