import { quote } from "@puzzled/runtime";

/** Asks "did you mean ...?" if one of the names is one or two edits away from the word. */
export function suggestion(word: string, names: Iterable<string>): string | undefined {
  let nearest: string | undefined;
  let least = word.length <= 4 ? 2 : 3;
  for (const name of names) {
    if (Math.abs(name.length - word.length) >= least) continue;
    const distance = editDistance(word.toLowerCase(), name.toLowerCase());
    if (distance < least && distance < word.length) [nearest, least] = [name, distance];
  }
  return nearest === undefined ? undefined : `did you mean ${quote(nearest)}?`;
}

function editDistance(a: string, b: string): number {
  let above = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 0; i < a.length; i++) {
    const row = [i + 1];
    for (let j = 0; j < b.length; j++)
      row.push(Math.min(row[j] + 1, above[j + 1] + 1, above[j] + Number(a[i] !== b[j])));
    above = row;
  }
  return above[b.length];
}
