import { quote } from "@puzzled/runtime";
import { admitSize, badImage, checkPicture, type DecodeOptions, type GreyPicture } from "../../engine/grey-picture.js";

const HASH = 0x23;
const ZERO = 0x30;
const LINE_FEED = 0x0a;
const CARRIAGE_RETURN = 0x0d;
const MAX_DIGITS = 15;

export function isPgm(bytes: Uint8Array): boolean {
  return bytes[0] === 0x50 && (bytes[1] === ZERO + 2 || bytes[1] === ZERO + 5);
}

/** Binary PGM (P5). */
export function encodePgm(picture: GreyPicture): Uint8Array {
  checkPicture(picture);
  const { width, height, greys, present } = picture;
  const header = new TextEncoder().encode(`P5\n${width} ${height}\n255\n`);
  const file = new Uint8Array(header.length + greys.length);
  file.set(header);
  file.set(greys, header.length);
  for (let pixel = present?.indexOf(0) ?? -1; present && pixel >= 0; pixel = present.indexOf(0, pixel + 1))
    file[header.length + pixel] = 0;
  return file;
}

/** Reads plain (P2) or binary (P5) PGM of any depth, scaled to 0–255. Of several pictures in a file, the first. */
export function decodePgm(bytes: Uint8Array, options: DecodeOptions): GreyPicture {
  const scanner = new Scanner(bytes, 2);
  const width = scanner.number("the width");
  const height = scanner.number("the height");
  const white = scanner.number("the largest grey");
  if (white < 1 || white > 0xffff) throw badImage(`the PGM's largest grey is ${white}; it must be from 1 to 65535`);
  admitSize(width, height, 1, options);

  const pixels = width * height;
  const next = bytes[1] === ZERO + 2 ? () => scanner.number("a grey") : scanner.raster(pixels, white > 0xff ? 2 : 1);
  const greys = new Uint8Array(pixels);
  for (let pixel = 0; pixel < pixels; pixel++) {
    const grey = next();
    if (grey > white) {
      const where = `${pixel % width},${Math.floor(pixel / width)}`;
      throw badImage(`the PGM's pixel ${where} is ${grey}, above its largest grey of ${white}`);
    }
    greys[pixel] = Math.round((grey * 255) / white);
  }
  return { width, height, greys };
}

function isSpace(byte: number): boolean {
  return byte === 0x20 || (byte >= 0x09 && byte <= CARRIAGE_RETURN);
}

class Scanner {
  constructor(
    private readonly bytes: Uint8Array,
    private at: number,
  ) {}

  /** The next decimal number, past white space and comments. */
  number(what: string): number {
    const { bytes } = this;
    for (this.skipComment(); isSpace(bytes[this.at]); this.skipComment()) this.at++;
    if (this.at >= bytes.length) throw badImage(`the PGM ends where ${what} should be`);

    const start = this.at;
    let value = 0;
    for (; this.at < bytes.length && !isSpace(bytes[this.at]) && bytes[this.at] !== HASH; this.at++) {
      const digit = bytes[this.at] - ZERO;
      if (digit < 0 || digit > 9 || this.at - start >= MAX_DIGITS) {
        const [found] = new TextDecoder().decode(bytes.subarray(start, start + 20)).split(/\s/);
        throw badImage(`the PGM has ${quote(found)} where ${what} should be, as a whole number`);
      }
      value = value * 10 + digit;
    }
    return value;
  }

  /** Returns a reader of the big-endian samples that follow the header. */
  raster(pixels: number, sampleBytes: 1 | 2): () => number {
    const { bytes } = this;
    this.skipComment();
    const needed = pixels * sampleBytes;
    // One white-space byte ends the header, but some writers on Windows end it with two.
    const endsWithCrLf =
      bytes[this.at] === CARRIAGE_RETURN && bytes[this.at + 1] === LINE_FEED && bytes.length - this.at === needed + 2;
    let at = this.at + (endsWithCrLf ? 2 : 1);
    if (bytes.length - at < needed) {
      throw badImage(`the PGM is cut short: it has ${Math.max(0, bytes.length - at)} of ${needed} bytes of pixels`);
    }
    return sampleBytes === 1 ? () => bytes[at++] : () => (bytes[at++] << 8) | bytes[at++];
  }

  private skipComment(): void {
    const { bytes } = this;
    if (bytes[this.at] !== HASH) return;
    while (this.at < bytes.length && bytes[this.at] !== LINE_FEED && bytes[this.at] !== CARRIAGE_RETURN) this.at++;
  }
}
