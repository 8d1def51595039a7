// Turns plain lines of pieces into two bits a character (see PackedPieces in src/formats/packed-pieces.ts).
import { wordLength } from "./words";

const LINE_FEED: u32 = 0x0a;
const RETURN: u32 = 0x0d;
const SPACE: u32 = 0x20;
const ZERO: u32 = 0x30;

/** Moves bit i of a 16-bit number to bit 2i. */
function spread(bits: u32): u32 {
  let value = (bits | (bits << 8)) & 0x00ff00ff;
  value = (value | (value << 4)) & 0x0f0f0f0f;
  value = (value | (value << 2)) & 0x33333333;
  return (value | (value << 1)) & 0x55555555;
}

/**
 * Packs the lines from `start` to `end` at `out`, and returns the number of bytes written. Returns −1 unless each line is
 * four words and a grey with single spaces between them. 16 bytes past the text must be readable, and 4 past the output.
 */
export function packLines(start: usize, end: usize, out: usize): i32 {
  const length = wordLength;
  const plus = i8x16.splat(0x2b);
  const minus = i8x16.splat(0x2d);
  const level = i8x16.splat(0x3d);
  let to = out;
  for (let at = start; at < end; ) {
    for (let rank = 0; rank < 4; rank++, at += length + 1, to += (length + 3) >> 2) {
      if (at + length >= end || <u32>load<u8>(at + length) !== SPACE) return -1;
      for (let done: u32 = 0; done < length; done += 16) {
        const text = v128.load(at + done);
        const used: u32 = (1 << min<u32>(16, length - done)) - 1;
        const pluses = i8x16.bitmask(i8x16.eq(text, plus)) & used;
        const minuses = i8x16.bitmask(i8x16.eq(text, minus)) & used;
        if ((pluses | minuses | (i8x16.bitmask(i8x16.eq(text, level)) & used)) !== used) return -1;
        store<u32>(to + (done >> 2), inline.always(spread(pluses)) | (inline.always(spread(minuses)) << 1));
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
