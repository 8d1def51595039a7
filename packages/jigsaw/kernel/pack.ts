// Turns plain lines of pieces into two bits a character (see PackedPieces in src/formats/packed-pieces.ts).
import { levelVector, minusVector, plusVector } from "./parse";
import { wordLength } from "./words";

const LINE_FEED: u32 = 0x0a;
const RETURN: u32 = 0x0d;
const SPACE: u32 = 0x20;
const ZERO: u32 = 0x30;

/** Sixteen bytes that each hold two bits, as 32 bits. */
function squeeze(codes: v128): u32 {
  const pairs = v128.or(codes, i16x8.shr_u(codes, 6));
  const quads = v128.or(pairs, i32x4.shr_u(pairs, 12));
  return i32x4.extract_lane(i8x16.shuffle(quads, quads, 0, 4, 8, 12, 0, 4, 8, 12, 0, 4, 8, 12, 0, 4, 8, 12), 0);
}

/**
 * Packs the lines from `start` to `end` at `out`, and returns the number of bytes written. Returns −1 unless each line is
 * four words and a grey with single spaces between them. 16 bytes past the text must be readable, and 4 past the output.
 */
export function packLines(start: usize, end: usize, out: usize): i32 {
  const length = wordLength;
  const plus = plusVector;
  const minus = minusVector;
  const level = levelVector;
  let to = out;
  for (let at = start; at < end; ) {
    for (let rank = 0; rank < 4; rank++, at += length + 1, to += (length + 3) >> 2) {
      if (at + length >= end || <u32>load<u8>(at + length) !== SPACE) return -1;
      for (let done: u32 = 0; done < length; done += 16) {
        const text = v128.load(at + done);
        const spare = 16 - min<u32>(16, length - done);
        const pluses = i8x16.eq(text, plus);
        const minuses = i8x16.eq(text, minus);
        const known = i8x16.bitmask(v128.or(v128.or(pluses, minuses), i8x16.eq(text, level)));
        if (~known << (16 + spare) !== 0) return -1;
        // A comparison gives −1, so this is 1 for `+` and 2 for `-`.
        const codes = i8x16.neg(i8x16.add(pluses, i8x16.add(minuses, minuses)));
        store<u32>(to + (done >> 2), inline.always(squeeze(codes)) & (u32.MAX_VALUE >> (2 * spare)));
      }
    }
    let grey = <u32>load<u8>(at++) - ZERO;
    if (grey > 9) return -1;
    for (let digit = <u32>load<u8>(at) - ZERO; digit <= 9 && grey <= 255; digit = <u32>load<u8>(++at) - ZERO) {
      grey = grey * 10 + digit;
    }
    if (<u32>load<u8>(at) === RETURN) at++;
    if (grey > 255 || <u32>load<u8>(at++) !== LINE_FEED) return -1;
    store<u8>(to++, grey);
  }
  return <i32>(to - out);
}
