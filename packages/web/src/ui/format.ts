const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

export function whole(value: number | bigint): string {
  return WHOLE.format(value);
}

/** Such as "1.25M". */
export function compact(value: number): string {
  return COMPACT.format(value);
}

export function duration(seconds: number): string {
  const milliseconds = Number((seconds * 1000).toPrecision(3));
  return milliseconds < 1000 ? `${Number(milliseconds.toFixed(1))} ms` : `${milliseconds / 1000} s`;
}

export function counted(count: number, noun: string): string {
  return `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** A phrase of the server's, as a sentence. */
export function sentence(phrase: string): string {
  return phrase.charAt(0).toUpperCase() + phrase.slice(1) + (/[.?!]$/.test(phrase) ? "" : ".");
}
