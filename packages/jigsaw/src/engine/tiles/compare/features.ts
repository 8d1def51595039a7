// Describes each side of each tile for the kernel, which holds the layout of a record.
//
// A side predicts the first row of pixels beyond it by continuing its last gradient, as in Gallagher's Mahalanobis
// gradient compatibility (CVPR 2012). The prediction is made in luma and two chromas, and in two bands: the detail
// along the side, and the means of a few stretches of it. Errors are weighted by how well the same prediction works one
// row further in, so a smooth side expects a closer match than a busy one.
import { CHANNELS, scanOf, type TileSet } from "../tile-set.js";
import { type ColourModel, edgeModelFor } from "./edge-model.js";

const COLOURS = 3;
/** Rows of pixels that are used, from the edge inwards. One more is read, for a model that passes over the first. */
const DEPTH = 4;
const ROWS = DEPTH + 1;
/** Longer sides are averaged down to this many samples. */
const MAX_SAMPLES = 48;
const SAMPLES_PER_STRETCH = 7;
const LANES = 8;
/** From a prediction to its weight and to the edge, in a record's 16-bit entries. */
const WEIGHT = LANES;
const EDGE = 2 * LANES;
/** Fixed-point scales. With `MAX_VALUE` they keep the kernel's sums within 31 bits. */
const VALUE_SCALE = 16;
const WEIGHT_SCALE = 256;
const MAX_VALUE = 2 ** 13 - 1;
/** The weighted error, in standard units, at which a mismatch doubles. Beyond it, further error counts less and less. */
const TAIL = 21;
const SHARPNESS = 1.6;

export const ERROR_UNIT = 1 / (TAIL * VALUE_SCALE * WEIGHT_SCALE);

export class SideDescriber {
  /** The number of features, with padding. */
  readonly features: number;
  /** The length of a record, in 16-bit entries. */
  readonly recordLength: number;
  /** Turns the logarithm of a mismatch into a log-likelihood. Longer sides are stronger evidence. */
  readonly sharpness: number;

  private readonly models: ColourModel[];
  private readonly length: number;
  private readonly stretches: number;
  private readonly importance: number;
  /** The side in hand, by colour, then depth, then sample, clockwise. */
  private readonly rows: Float32Array;
  private readonly means = new Float32Array(DEPTH);
  private readonly spreads: Float32Array;

  constructor(private readonly tiles: TileSet) {
    const { luma, chroma } = edgeModelFor(tiles);
    this.models = [luma, chroma, chroma];
    this.length = Math.min(tiles.tileSize, MAX_SAMPLES);
    this.stretches = Math.max(1, Math.round(this.length / SAMPLES_PER_STRETCH));
    this.features = Math.ceil((COLOURS * (this.length + this.stretches)) / (2 * LANES)) * 2 * LANES;
    this.recordLength = 3 * this.features + LANES;
    this.importance = this.models.reduce(
      (sum, { detail, stretch }) => sum + this.length * detail.importance + this.stretches * stretch.importance,
      0,
    );
    this.sharpness = SHARPNESS * this.importance ** 0.4;
    this.rows = new Float32Array(COLOURS * ROWS * this.length);
    this.spreads = new Float32Array(this.stretches);
  }

  /** Writes the side's record into `records`, of which `scales` is another view. */
  describe(side: number, records: Int16Array, scales: Float32Array): void {
    this.readRows(side);
    const record = side * this.recordLength;
    let logSpread = 0;
    for (let colour = 0; colour < COLOURS; colour++) {
      logSpread += this.writeStretches(colour, records, record) + this.writeDetail(colour, records, record);
    }
    scales[(record + 3 * this.features) / 2] = Math.exp(logSpread / (this.importance + TAIL));
  }

  /** Converts to BT.601 luma and chromas from 0 to 255, with what is transparent laid over mid-grey. */
  private readRows(side: number): void {
    const { rows, length } = this;
    const { tileSize, sheet } = this.tiles;
    const { samples } = sheet;
    const { start, across, down } = scanOf(this.tiles, side >> 2, -side);
    const full = samples instanceof Uint16Array ? 0xffff : 0xff;
    const plane = ROWS * length;
    const depths = DEPTH + this.models[1].inset;
    for (let depth = 0; depth < depths; depth++) {
      let at = start + Math.min(depth, tileSize - 1) * down;
      for (let sample = 0, pixel = 0; sample < length; sample++) {
        const end = length === tileSize ? sample + 1 : this.boundary(sample + 1, length, tileSize);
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
  private writeDetail(colour: number, records: Int16Array, record: number): number {
    const { rows, length } = this;
    const first = COLOURS * this.stretches + colour * length;
    const { inset, correlation, detail } = this.models[colour];
    const { momentum, noise, importance } = detail;
    const edge = (colour * ROWS + inset) * length;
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
      const at = record + entryOf(first + sample);
      records[at] = fixed(outer + momentum * gradient);
      records[at + EDGE] = fixed(gain * rows[last - sample] - previous * rows[last - sample + back]);
    }
    const spread = activity / length + noise;
    const weight = Math.ceil((WEIGHT_SCALE * importance) / spread);
    for (let feature = first; feature < first + length; feature++) records[record + entryOf(feature) + WEIGHT] = weight;
    return length * importance * Math.log(spread);
  }

  /** Returns the band's sum of importance × log(expected error). */
  private writeStretches(colour: number, records: Int16Array, record: number): number {
    const { rows, length, stretches, means, spreads } = this;
    const first = colour * stretches;
    const { momentum, noise, importance } = this.models[colour].stretch;
    const edge = colour * ROWS + this.models[colour].inset;
    let meanSpread = 0;
    for (let stretch = 0; stretch < stretches; stretch++) {
      // Stretches may overlap by a sample, so that they are the same from either end.
      const from = Math.floor((stretch * length) / stretches);
      const to = Math.ceil(((stretch + 1) * length) / stretches);
      for (let depth = 0; depth < DEPTH; depth++) {
        let sum = 0;
        for (let sample = from; sample < to; sample++) sum += rows[(edge + depth) * length + sample];
        means[depth] = sum / (to - from);
      }
      const gradient = means[0] - means[1];
      spreads[stretch] =
        0.55 * Math.abs(gradient) + 0.3 * Math.abs(means[1] - means[2]) + 0.2 * Math.abs(means[2] - means[3]);
      meanSpread += spreads[stretch] / stretches;
      records[record + entryOf(first + stretch)] = fixed(means[0] + momentum * gradient);
      records[record + entryOf(first + stretches - 1 - stretch) + EDGE] = fixed(means[0]);
    }
    let product = 1;
    for (let stretch = 0; stretch < stretches; stretch++) {
      const spread = 0.4 * spreads[stretch] + 0.6 * meanSpread + noise;
      records[record + entryOf(first + stretch) + WEIGHT] = Math.ceil((WEIGHT_SCALE * importance) / spread);
      product *= spread;
    }
    return importance * Math.log(product);
  }
}

/** Where a feature's prediction lies in a record. */
function entryOf(feature: number): number {
  return 3 * feature - 2 * (feature & (LANES - 1));
}

function fixed(value: number): number {
  // The offset makes truncation round to the nearest, for every value that is not clamped.
  const scaled = ((VALUE_SCALE * value + MAX_VALUE + 0.5) | 0) - MAX_VALUE;
  return Math.max(-MAX_VALUE, Math.min(MAX_VALUE, scaled));
}
