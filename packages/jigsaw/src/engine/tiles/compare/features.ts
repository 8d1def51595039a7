// Describes each side of each tile for the kernel, which holds the layout of a record.
//
// A side predicts the first row of pixels beyond it by continuing its last gradient, as in Gallagher's Mahalanobis
// gradient compatibility (CVPR 2012). The prediction is made in luma and two chromas, and in two bands: the detail
// along the side, and the means of a few stretches of it. Errors are weighted by how well the same prediction works one
// row further in, so a smooth side expects a closer match than a busy one.
import { CHANNELS, scanOf, type TileSet } from "../tile-set.js";

const COLOURS = 3;
/** Rows of pixels that are read, from the edge inwards. */
const DEPTH = 4;
/** Longer sides are averaged down to this many samples. */
const MAX_SAMPLES = 48;
const SAMPLES_PER_STRETCH = 7;
const LANES = 8;
/** Fixed-point scales. With `MAX_VALUE` they keep the kernel's sums within 31 bits. */
const VALUE_SCALE = 16;
const WEIGHT_SCALE = 256;
const MAX_VALUE = 2 ** 13 - 1;
/** The weighted error, in standard units, at which a mismatch doubles. Beyond it, further error counts less and less. */
const TAIL = 21;

export const ERROR_UNIT = 1 / (TAIL * VALUE_SCALE * WEIGHT_SCALE);

interface Band {
  /** The share of the last gradient that is expected to continue. */
  momentum: number;
  /** The error expected even of a flat side, in levels out of 255. */
  noise: number;
  importance: number;
}

interface ColourModel {
  /** The share of the previous sample that is subtracted to leave the detail. */
  correlation: number;
  detail: Band;
  stretch: Band;
}

// Fitted by coordinate search, for the share of sides whose best match is their true neighbour.
const LUMA: ColourModel = {
  correlation: 0.85,
  detail: { momentum: 0.7, noise: 0.5, importance: 1 },
  stretch: { momentum: 0.55, noise: 0.14, importance: 2 },
};
const CHROMA: ColourModel = {
  correlation: 0.68,
  detail: { momentum: 1.2, noise: 0.5, importance: 2 },
  stretch: { momentum: 1, noise: 0.2, importance: 0.9 },
};
const MODELS = [LUMA, CHROMA, CHROMA];
const SCALE_POWER = 1;

export class SideDescriber {
  /** Entries in each of a record's three runs. */
  readonly features: number;
  /** The length of a record, in 16-bit entries. */
  readonly recordLength: number;
  /** Turns the logarithm of a mismatch into a log-likelihood. Longer sides are stronger evidence. */
  readonly sharpness: number;

  private readonly length: number;
  private readonly stretches: number;
  private readonly importance: number;
  /** The side in hand, by colour, then depth, then sample, clockwise. */
  private readonly rows: Float32Array;
  private readonly means = new Float32Array(DEPTH);
  private readonly spreads: Float32Array;

  constructor(private readonly tiles: TileSet) {
    this.length = Math.min(tiles.tileSize, MAX_SAMPLES);
    this.stretches = Math.max(1, Math.round(this.length / SAMPLES_PER_STRETCH));
    this.features = Math.ceil((COLOURS * (this.length + this.stretches)) / LANES) * LANES;
    this.recordLength = 3 * this.features + LANES;
    this.importance = MODELS.reduce(
      (sum, { detail, stretch }) => sum + this.length * detail.importance + this.stretches * stretch.importance,
      0,
    );
    this.sharpness = 11.9 * (this.importance / 155) ** 0.4;
    this.rows = new Float32Array(COLOURS * DEPTH * this.length);
    this.spreads = new Float32Array(this.stretches);
  }

  /** Writes the side's record into `records`, of which `scales` is another view. */
  describe(side: number, records: Int16Array, scales: Float32Array): void {
    this.readRows(side);
    const record = side * this.recordLength;
    let logSpread = 0;
    for (let colour = 0; colour < COLOURS; colour++) {
      const at = record + colour * (this.length + this.stretches);
      logSpread += this.writeDetail(colour, records, at) + this.writeStretches(colour, records, at + this.length);
    }
    scales[(record + 3 * this.features) / 2] = Math.exp((SCALE_POWER * logSpread) / (this.importance + TAIL));
  }

  /** Converts to BT.601 luma and chromas from 0 to 255, with what is transparent laid over mid-grey. */
  private readRows(side: number): void {
    const { rows, length } = this;
    const { tileSize, sheet } = this.tiles;
    const { samples } = sheet;
    const { start, across, down } = scanOf(this.tiles, side >> 2, -side);
    const full = 2 ** (8 * samples.BYTES_PER_ELEMENT) - 1;
    const plane = DEPTH * length;
    for (let depth = 0; depth < DEPTH; depth++) {
      let at = start + Math.min(depth, tileSize - 1) * down;
      for (let sample = 0, pixel = 0; sample < length; sample++) {
        const end = this.boundary(sample + 1, length, tileSize);
        const share = 255 / (full * full * (end - pixel));
        let red = 0;
        let green = 0;
        let blue = 0;
        for (; pixel < end; pixel++, at += across) {
          const opacity = share * samples[at + CHANNELS - 1];
          red += opacity * (samples[at] - full / 2);
          green += opacity * (samples[at + 1] - full / 2);
          blue += opacity * (samples[at + 2] - full / 2);
        }
        const luma = 0.299 * red + 0.587 * green + 0.114 * blue;
        rows[depth * length + sample] = luma;
        rows[plane + depth * length + sample] = 0.564 * (blue - luma);
        rows[2 * plane + depth * length + sample] = 0.713 * (red - luma);
      }
    }
  }

  /** Where part `index` of `parts` starts among `total` items. The parts are nearly the same from either end. */
  private boundary(index: number, parts: number, total: number): number {
    const exact = (index * total) / parts;
    return 2 * index <= parts ? Math.floor(exact) : Math.ceil(exact);
  }

  /** Returns the band's sum of importance × log(expected error). */
  private writeDetail(colour: number, records: Int16Array, at: number): number {
    const { rows, length, features } = this;
    const { correlation, detail } = MODELS[colour];
    const { momentum, noise, importance } = detail;
    const edge = colour * DEPTH * length;
    const last = edge + length - 1;
    const firstGain = Math.sqrt(1 - correlation * correlation);
    let activity = 0;
    for (let sample = 0; sample < length; sample++) {
      const gain = sample === 0 ? firstGain : 1;
      const previous = sample === 0 ? 0 : correlation;
      const back = sample === 0 ? 0 : 1;
      const here = edge + sample;
      const outer = gain * rows[here] - previous * rows[here - back];
      const middle = gain * rows[here + length] - previous * rows[here + length - back];
      const inner = gain * rows[here + 2 * length] - previous * rows[here + 2 * length - back];
      const gradient = outer - middle;
      activity += 0.5 * (Math.abs(gradient - momentum * (middle - inner)) + Math.abs(gradient));
      activity += 0.15 * Math.abs(middle - inner);
      records[at + sample] = fixed(outer + momentum * gradient);
      records[at + 2 * features + sample] = fixed(gain * rows[last - sample] - previous * rows[last - sample + back]);
    }
    const spread = activity / length + noise;
    records.fill(Math.ceil((WEIGHT_SCALE * importance) / spread), at + features, at + features + length);
    return length * importance * Math.log(spread);
  }

  /** Returns the band's sum of importance × log(expected error). */
  private writeStretches(colour: number, records: Int16Array, at: number): number {
    const { rows, length, features, stretches, means, spreads } = this;
    const { momentum, noise, importance } = MODELS[colour].stretch;
    let meanSpread = 0;
    for (let stretch = 0; stretch < stretches; stretch++) {
      // Stretches may overlap by a sample, so that they are the same from either end.
      const from = Math.floor((stretch * length) / stretches);
      const to = Math.ceil(((stretch + 1) * length) / stretches);
      for (let depth = 0; depth < DEPTH; depth++) {
        let sum = 0;
        for (let sample = from; sample < to; sample++) sum += rows[(colour * DEPTH + depth) * length + sample];
        means[depth] = sum / (to - from);
      }
      const gradient = means[0] - means[1];
      spreads[stretch] =
        0.55 * Math.abs(gradient) + 0.3 * Math.abs(means[1] - means[2]) + 0.2 * Math.abs(means[2] - means[3]);
      meanSpread += spreads[stretch] / stretches;
      records[at + stretch] = fixed(means[0] + momentum * gradient);
      records[at + 2 * features + stretches - 1 - stretch] = fixed(means[0]);
    }
    let product = 1;
    for (let stretch = 0; stretch < stretches; stretch++) {
      const spread = 0.4 * spreads[stretch] + 0.6 * meanSpread + noise;
      records[at + features + stretch] = Math.ceil((WEIGHT_SCALE * importance) / spread);
      product *= spread;
    }
    return importance * Math.log(product);
  }
}

function fixed(value: number): number {
  return Math.max(-MAX_VALUE, Math.min(MAX_VALUE, Math.floor(VALUE_SCALE * value + 0.5)));
}
