import type { Assembly } from "./assembly.js";

/** The longest side of the canvas. A larger puzzle shares its pixels among pieces. */
const MAX_SIDE = 2048;
/** The share of all pieces that glow because they were placed last. */
const GLOW_SHARE = 0.03;
const GLOW = { red: 240, green: 110, blue: 50 };

/** Paints placements into RGBA pixels. A frame costs only its new pieces and the glow behind them. */
export class Painter {
  readonly width: number;
  readonly height: number;
  readonly pixels: Uint8ClampedArray<ArrayBuffer>;
  /** The placements before this one have their final grey. */
  private settled = 0;

  constructor(private readonly assembly: Assembly) {
    this.width = Math.min(assembly.width, MAX_SIDE);
    this.height = Math.min(assembly.height, MAX_SIDE);
    this.pixels = new Uint8ClampedArray(4 * this.width * this.height);
  }

  /** Brings the pixels up to the first `shown` placements. */
  paint(shown: number, glowing: boolean): void {
    const { assembly, pixels, width, height } = this;
    const glowLength = glowing ? Math.ceil(assembly.pieces * GLOW_SHARE) : 0;
    const glowStart = shown - glowLength;
    for (let at = this.settled; at < shown; at++) {
      const column = Math.floor((assembly.x[at] * width) / assembly.width);
      const row = Math.floor((assembly.y[at] * height) / assembly.height);
      const pixel = 4 * (row * width + column);
      const grey = assembly.grey[at];
      const heat = at < glowStart ? 0 : ((at - glowStart) / glowLength) ** 2;
      pixels[pixel] = grey + heat * (GLOW.red - grey);
      pixels[pixel + 1] = grey + heat * (GLOW.green - grey);
      pixels[pixel + 2] = grey + heat * (GLOW.blue - grey);
      pixels[pixel + 3] = 255;
    }
    this.settled = Math.max(this.settled, glowStart);
  }
}
