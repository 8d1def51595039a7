// A program for colouring alone: TabuCol (Hertz and de Werra, 1987) with the tenure of Galinier and Hao (1999).
// Usage: node coloring-loop.mjs GRAPH.col COLOURS SEED. Prints the values as JSON.
import { readFileSync } from "node:fs";
import { seeded } from "./random.mjs";

const k = Number(process.argv[3]);
const below = seeded(Number(process.argv[4]));

function readGraph(file) {
  let sets = [];
  for (const line of readFileSync(file, "latin1").split("\n")) {
    const [kind, a, b] = line.trim().split(/\s+/);
    if (kind === "p") sets = Array.from({ length: Number(b) }, () => new Set());
    if (kind === "e" && a !== b) {
      sets[a - 1].add(b - 1);
      sets[b - 1].add(a - 1);
    }
  }
  return sets.map((set) => Int32Array.from(set));
}

const neighbours = readGraph(process.argv[2]);
const n = neighbours.length;
const colour = Int32Array.from(neighbours, () => below(k));
const seen = new Int32Array(n * k);
const tabuUntil = new Int32Array(n * k);
let conflicts = 0;
for (let vertex = 0; vertex < n; vertex++) {
  for (const other of neighbours[vertex]) seen[vertex * k + colour[other]]++;
  conflicts += seen[vertex * k + colour[vertex]] / 2;
}
let fewest = conflicts;

function step(now) {
  let best = 1 << 30;
  let chosen = -1;
  let ties = 0;
  let inConflict = 0;
  for (let vertex = 0; vertex < n; vertex++) {
    const row = vertex * k;
    const own = seen[row + colour[vertex]];
    if (own === 0) continue;
    inConflict++;
    for (let cell = row; cell < row + k; cell++) {
      const change = seen[cell] - own;
      if (change > best || cell === row + colour[vertex]) continue;
      if (tabuUntil[cell] > now && conflicts + change >= fewest) continue;
      ties = change < best ? 1 : ties + 1;
      best = change;
      if (ties === 1 || below(ties) === 0) chosen = cell;
    }
  }
  if (chosen < 0) return;
  const vertex = (chosen / k) | 0;
  const from = colour[vertex];
  const to = chosen % k;
  colour[vertex] = to;
  tabuUntil[vertex * k + from] = now + 1 + below(10) + ((0.6 * inConflict) | 0);
  for (const other of neighbours[vertex]) {
    seen[other * k + from]--;
    seen[other * k + to]++;
  }
  conflicts += best;
  fewest = Math.min(fewest, conflicts);
}

for (let now = 0; conflicts > 0; now++) step(now);
console.log(JSON.stringify({ status: "found", values: Array.from(colour) }));
