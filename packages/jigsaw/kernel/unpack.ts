// biome-ignore-all lint/correctness/noPrecisionLoss: AssemblyScript has 64-bit integers.
// Reads pieces that come with two bits a character (see PackedPieces in src/formats/packed-pieces.ts).
import { absorb, addPiece, nextWords } from "./parse";
import { wordLength } from "./words";

/** Sixteen characters from number `first` on, two bits each. */
function charactersFrom(word: usize, first: i32): u32 {
  return <u32>(load<u64>(word + (first >> 2)) >> ((<u64>(first & 3)) << 1));
}

/** In each 32-bit half, exchanges the bits of `mask` with those `distance` above them. */
function exchangeBits(bits: u64, mask: u64, distance: u64): u64 {
  const difference = (bits ^ (bits >> distance)) & mask;
  return bits ^ difference ^ (difference << distance);
}

/** Reverses the order of the sixteen characters. */
function backwards(characters: u32): u32 {
  const nibbles = ((characters >> 2) & 0x33333333) | ((characters & 0x33333333) << 2);
  return bswap<u32>(((nibbles >> 4) & 0x0f0f0f0f) | ((nibbles & 0x0f0f0f0f) << 4));
}

/** The block of the 16 characters from `reach` on, and the 16 that end `reach` before the word does. */
function unpackBlock(word: usize, length: i32, reach: i32): u64 {
  const front: u64 = inline.always(charactersFrom(word, reach));
  const back: u64 = inline.always(backwards(inline.always(charactersFrom(word, length - reach - 16))));
  // An unshuffle of each half: the even bits, which mark `+`, go to its low end.
  let bits = front | (back << 32);
  bits = inline.always(exchangeBits(bits, 0x2222222222222222, 1));
  bits = inline.always(exchangeBits(bits, 0x0c0c0c0c0c0c0c0c, 2));
  bits = inline.always(exchangeBits(bits, 0x00f000f000f000f0, 4));
  return inline.always(exchangeBits(bits, 0x0000ff000000ff00, 8));
}

/**
 * Stores up to `count` pieces from `start` on, and returns how many: it stops before one with a character of both bits.
 * The 8 bytes on either side of them must be readable.
 */
export function unpackPieces(start: usize, count: u32): u32 {
  const length = <i32>wordLength;
  const half = (length + 1) >> 1;
  const wordBytes = (length + 3) >> 2;
  let at = start;
  for (let added: u32 = 0; added < count; added++) {
    let out = inline.always(nextWords());
    let doubleMarks: u64 = 0;
    let hash: u64 = 0;
    for (let rank = 0; rank < 4; rank++, at += wordBytes) {
      for (let reach = 0; reach < half; reach += 16, out += 8) {
        const used = <u64>((1 << min(16, half - reach)) - 1) * 0x0001000100010001;
        const block = inline.always(unpackBlock(at, length, reach)) & used;
        store<u64>(out, block);
        doubleMarks |= block & (block >> 16);
        hash = inline.always(absorb(hash, block));
      }
    }
    if ((doubleMarks & 0x0000ffff0000ffff) !== 0) return added;
    inline.always(addPiece(load<u8>(at++), hash));
  }
  return count;
}
