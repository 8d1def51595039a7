import { InputError, limitExceeded } from "@puzzled/runtime";

/** One byte a pixel, row by row from the top left. */
export interface GreyPicture {
  readonly width: number;
  readonly height: number;
  readonly greys: Uint8Array;
  /** For a partial picture, 0 at each pixel that is missing. PNG shows those as transparent, and PGM as black. */
  readonly present?: Uint8Array;
}

export interface DecodeOptions {
  /** A picture with more pixels is LIMIT_EXCEEDED, before memory is taken for it. Default: 33,554,432. */
  readonly maxPieces?: number;
  /** Told how many bytes decoding needs, before they are taken. It may throw to refuse them. */
  readonly reserve?: (bytes: number) => void;
}

const DEFAULT_MAX_PIECES = 2 ** 25;

export function badImage(message: string): InputError {
  return new InputError("BAD_IMAGE", message);
}

/** Checks the size that a file's header declares. */
export function admitSize(width: number, height: number, bytesPerPixel: number, options: DecodeOptions): void {
  const { maxPieces = DEFAULT_MAX_PIECES, reserve } = options;
  const size = `${width}x${height}`;
  if (width < 1 || height < 1) throw badImage(`the image is ${size} pixels; it must be at least 1x1`);
  if (width * height > maxPieces) {
    throw limitExceeded("maxPieces", maxPieces, `the image of ${size} pixels makes ${width * height} pieces`, {
      value: size,
    });
  }
  reserve?.(width * height * bytesPerPixel);
}

/** Checks that a picture's arrays agree with its size. */
export function checkPicture({ width, height, greys, present = greys }: GreyPicture): void {
  if (!Number.isInteger(width) || !Number.isInteger(height) || width < 1 || height < 1) {
    throw badImage(`the picture is ${width}x${height} pixels; both must be whole numbers from 1`);
  }
  for (const { length } of [greys, present]) {
    if (length !== width * height) {
      throw badImage(`a picture of ${width}x${height} pixels needs ${width * height} bytes, and has ${length}`);
    }
  }
}
