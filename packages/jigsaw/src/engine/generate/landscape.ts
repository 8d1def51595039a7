import type { Random } from "@puzzled/runtime";
import { mix } from "./scramble.js";

/** Where the lake begins, as a share of the height. */
const SHORE = 0.68;
/** From far to near: the mean height of the crest, how much it varies, its peaks across a square, and its grey. */
const RIDGES = [
  { crest: 0.4, relief: 0.17, peaks: 2.5, grey: 140 },
  { crest: 0.52, relief: 0.12, peaks: 3.5, grey: 88 },
  { crest: 0.62, relief: 0.06, peaks: 5, grey: 30 },
];
const OCTAVES = 6;
const MOON_RADIUS = 0.075;
/** The skyline repeats on boards wider than this. */
const MAX_COLUMNS = 8192;

/**
 * The picture on a puzzle that was given only a size: mountains over a lake, under the moon. Returns the grey of a
 * pixel. It uses only arithmetic that every platform rounds alike, so a seed gives the same picture everywhere.
 */
export function landscape(width: number, height: number, random: Random): (x: number, y: number) => number {
  const aspect = width / height;
  const moonX = (0.2 + 0.6 * random.fraction()) * aspect;
  const moonY = 0.13 + 0.05 * random.fraction();
  const key = random.int32();
  const columns = Math.min(width, MAX_COLUMNS);
  const crests = RIDGES.map(({ crest, relief, peaks }) => {
    const ridgeKey = random.int32();
    return Float32Array.from({ length: columns }, (_, x) => crest - relief * jagged((x / height) * peaks, ridgeKey));
  });

  function sky(x: number, v: number): number {
    const across = (x + 0.5) / height - moonX;
    const distance = Math.sqrt(across * across + (v - moonY) * (v - moonY));
    const glow = 70 / (1 + 90 * distance * distance);
    return blend(Math.min(235, 35 + 370 * v + glow), 252, (MOON_RADIUS - distance) * height + 0.5);
  }

  function scene(x: number, v: number): number {
    let grey = sky(x, v);
    for (let ridge = 0; ridge < RIDGES.length; ridge++) {
      const depth = v - crests[ridge][x % columns];
      grey = blend(grey, RIDGES[ridge].grey + Math.min(50, 190 * depth), depth * height + 0.5);
    }
    return grey;
  }

  return (x, y) => {
    const v = (y + 0.5) / height;
    if (v < SHORE) return Math.round(scene(x, v));
    const nearness = v - SHORE;
    const ripple = smoothNoise(60 * Math.sqrt(nearness) + 90 * nearness, key) - 0.5;
    const column = Math.min(width - 1, Math.max(0, Math.round(x + ripple * nearness * 0.16 * height)));
    return Math.round(22 + 0.72 * scene(column, SHORE - 1.9 * nearness) + 10 * ripple);
  };
}

function blend(from: number, to: number, share: number): number {
  return from + (to - from) * Math.min(1, Math.max(0, share));
}

/** A random curve between 0 and 1, with one value at each whole number. */
function smoothNoise(at: number, key: number): number {
  const whole = Math.floor(at);
  return blend(mix(whole, key), mix(whole + 1, key), at - whole) / 2 ** 32;
}

/** A random skyline between −1 and 1. */
function jagged(at: number, key: number): number {
  let sum = 0;
  for (let octave = 0; octave < OCTAVES; octave++) {
    sum += (smoothNoise(at * (1 << octave) + 0.37 * octave, key + octave * 0x10001) - 0.5) / (1 << octave);
  }
  return sum;
}
