export type Rgb = readonly [red: number, green: number, blue: number];

export const LIGHT: Rgb = [246, 241, 231];
export const DARK: Rgb = [222, 211, 190];
export const BLOCKED: Rgb = [43, 45, 52];
export const UNREACHED: Rgb = [196, 198, 204];

/** From near to far. The lightness falls steadily, so that it also reads in grey. */
export const HEAT: readonly Rgb[] = [
  [255, 247, 188],
  [253, 196, 92],
  [240, 118, 72],
  [186, 54, 104],
  [92, 32, 128],
];
/** From a route's start to its end. */
export const PROGRESS: readonly Rgb[] = [
  [13, 148, 136],
  [37, 99, 235],
  [147, 51, 234],
  [225, 29, 72],
];
/** From a cost of 0 to one of 9 or more. */
export const COST: readonly Rgb[] = [
  [214, 238, 214],
  [236, 205, 150],
  [205, 150, 92],
  [160, 102, 58],
];

/** The colour `share` of the way along a ramp, from 0 to 1. */
export function along(ramp: readonly Rgb[], share: number): Rgb {
  const position = Math.min(1, Math.max(0, share)) * (ramp.length - 1);
  const index = Math.min(Math.floor(position), ramp.length - 2);
  const mix = (channel: number): number =>
    Math.round(ramp[index][channel] + (position - index) * (ramp[index + 1][channel] - ramp[index][channel]));
  return [mix(0), mix(1), mix(2)];
}

export function hex(colour: Rgb): string {
  return `#${colour.map((channel) => channel.toString(16).padStart(2, "0")).join("")}`;
}

/** Black or white, whichever reads better on the colour. */
export function inkOn([red, green, blue]: Rgb): string {
  return 0.299 * red + 0.587 * green + 0.114 * blue > 140 ? "#1f2430" : "#fff";
}
