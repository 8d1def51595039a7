import { Random } from "@puzzled/runtime";

/** Clouds of colour with detail at every scale, as a photograph has. The top `blankRows` are plain white. */
export function photograph(width: number, height: number, seed = 0, blankRows = 0) {
  const random = new Random(seed);
  const levels = new Float32Array(4 * width * height).fill(128);
  for (let cell = 96; cell >= 3; cell /= 2) {
    const columns = Math.ceil(width / cell) + 2;
    const knots = Float32Array.from(
      { length: 3 * columns * (Math.ceil(height / cell) + 2) },
      () => random.fraction() - 0.5,
    );
    const [left, top] = [random.fraction(), random.fraction()];
    const strength = 7 * cell ** 0.65;
    for (let pixel = 0; pixel < width * height; pixel++) {
      const x = (pixel % width) / cell + left;
      const y = Math.floor(pixel / width) / cell + top;
      const [u, v] = [x % 1, y % 1];
      for (let channel = 0; channel < 3; channel++) {
        const at = 3 * (Math.floor(y) * columns + Math.floor(x)) + channel;
        const above = knots[at] * (1 - u) + knots[at + 3] * u;
        const below = knots[at + 3 * columns] * (1 - u) + knots[at + 3 * columns + 3] * u;
        levels[4 * pixel + channel] += strength * (above * (1 - v) + below * v);
      }
    }
  }
  for (let at = 3; at < levels.length; at += 4) levels[at] = 255;
  const samples = new Uint8Array(new Uint8ClampedArray(levels).buffer).fill(255, 0, 4 * width * blankRows);
  return { width, height, samples };
}
