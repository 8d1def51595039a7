// The values of the knight's flags.
import { InvalidArgumentError } from "commander";

export type BoardSize = { width: number; height: number } | { infinite: true };

export interface Window {
  x: number;
  y: number;
  width: number;
  height: number;
}

const MAX_SIDE = 1_000_000_000;
const MAX_EXPONENT = 1000;

/** Reads 1000000, 1_000_000, 1e6 or 10^6, of any size. */
function parseWhole(text: string): bigint | undefined {
  const [, base, operator, exponent = "0", addend = "0"] =
    /^(\d[\d_]*)(?:(e|\^|\*\*)(\d+)([+-]\d+)?)?$/i.exec(text.trim()) ?? [];
  if (base === undefined || Number(exponent) > MAX_EXPONENT) return undefined;
  const value = BigInt(base.replaceAll("_", ""));
  return (
    (operator === "^" || operator === "**" ? value ** BigInt(exponent) : value * 10n ** BigInt(exponent)) +
    BigInt(addend)
  );
}

export function bigNumber(least: bigint, most?: bigint): (text: string) => bigint {
  return (text) => {
    const value = parseWhole(text);
    if (value !== undefined && value >= least && value <= (most ?? value)) return value;
    throw new InvalidArgumentError(
      `Expected a whole number from ${least} ${most ? `to ${most}` : "up"}, such as 28, 1e6 or 10^9+7.`,
    );
  };
}

function parseSides(text: string): { width: number; height: number } | undefined {
  const sides = text.split(/[x×]/i).map((side) => Number(parseWhole(side)));
  const [width, height = width] = sides;
  return sides.length <= 2 && sides.every((side) => side >= 1 && side <= MAX_SIDE) ? { width, height } : undefined;
}

export function boardSize(text: string): BoardSize {
  const size = /^inf(inite)?$/i.test(text.trim()) ? ({ infinite: true } as const) : parseSides(text);
  if (size) return size;
  throw new InvalidArgumentError(
    `Expected WxH, such as 8x8, with sides from 1 to the limit of ${MAX_SIDE}; or "infinite".`,
  );
}

export function leaperLegs(text: string): { a: number; b: number } {
  const [, a, b] = /^\s*\(?(\d{1,9})\s*[,x]\s*(\d{1,9})\)?\s*$/i.exec(text) ?? [];
  if (a === undefined)
    throw new InvalidArgumentError("Expected two whole numbers, such as 1,2 for the knight or 1,3 for the camel.");
  return { a: Number(a), b: Number(b) };
}

export function windowOf(text: string): Window {
  const [, x, y, sides = ""] = /^\s*(-?\d{1,9}),(-?\d{1,9}),(.+)$/.exec(text) ?? [];
  const size = parseSides(sides);
  if (size) return { x: Number(x), y: Number(y), ...size };
  throw new InvalidArgumentError("Expected the bottom left square and a size, such as -5,-5,11x11.");
}

export function separatorOf(text: string): string {
  const named: Record<string, string> = { comma: ",", semicolon: ";", tab: "\t", "\\t": "\t", space: " " };
  return Object.hasOwn(named, text) ? named[text] : text;
}

/** Adds to a repeated flag's list. "B3,C2" is two squares, and "1,2" is one. */
export function moreSquares(text: string, earlier: string[] = []): string[] {
  const words = text.split(/[\s;]+/).flatMap((word) => (/^[a-z]/i.test(word) ? word.split(",") : [word]));
  return [...earlier, ...words.filter((word) => word !== "")];
}

export function moreCosts(text: string, earlier: Record<string, number> = {}): Record<string, number> {
  const entries = moreSquares(text).map((entry) => {
    const [, square, cost] = /^(.+)=(\d{1,9})$/.exec(entry) ?? [];
    if (square === undefined) throw new InvalidArgumentError("Expected a square and its cost, such as C3=5.");
    return [square, Number(cost)];
  });
  return { ...earlier, ...Object.fromEntries(entries) };
}
