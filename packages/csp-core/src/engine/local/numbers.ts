export function clamp(value: number, low: number, high: number): number {
  if (value < low) return low;
  if (value > high) return high;
  return value;
}

/** How far a value lies outside `low..high`. */
export function distanceTo(value: number, low: number, high: number): number {
  return value < low ? low - value : value > high ? value - high : 0;
}
