// A program for queens alone: a greedy permutation, then swaps that lower the attacks (Sosič and Gu, 1994).
// Usage: node queens-loop.mjs N SEED. Prints the values as JSON.
import { seeded } from "./random.mjs";

const n = Number(process.argv[2]);
const below = seeded(Number(process.argv[3]));
const column = new Int32Array(n);
const rising = new Int32Array(2 * n);
const falling = new Int32Array(2 * n);

const put = (row, at) => rising[row + at]++ + falling[row - at + n]++;
const lift = (row, at) => --rising[row + at] + --falling[row - at + n];
const attacked = (row) => rising[row + column[row]] > 1 || falling[row - column[row] + n] > 1;

function exchange(a, b) {
  const held = column[a];
  column[a] = column[b];
  column[b] = held;
}

/** Fills the board row by row, and returns the rows that found no safe column. */
function placeGreedily() {
  const suspects = [];
  rising.fill(0);
  falling.fill(0);
  for (let row = 0; row < n; row++) column[row] = row;
  for (let row = 0; row < n; row++) {
    let other = row;
    for (let tries = 0; tries < 100; tries++) {
      other = row + below(n - row);
      if (rising[row + column[other]] === 0 && falling[row - column[other] + n] === 0) break;
    }
    exchange(row, other);
    if (put(row, column[row]) > 0) suspects.push(row);
  }
  return suspects;
}

/** Swaps two queens' columns, and returns the change in attacking pairs. */
function swap(a, b) {
  const removed = lift(a, column[a]) + lift(b, column[b]);
  exchange(a, b);
  return put(a, column[a]) + put(b, column[b]) - removed;
}

function repair(suspects) {
  for (let tries = 0; suspects.length > 0; tries++) {
    if (tries > 100_000 + 10 * n) return false;
    const row = suspects[suspects.length - 1];
    if (!attacked(row)) {
      suspects.pop();
      continue;
    }
    const other = below(n);
    if (other === row) continue;
    if (swap(row, other) > 0) swap(row, other);
    else if (attacked(other)) suspects.push(other);
  }
  return true;
}

while (!repair(placeGreedily()));
console.log(JSON.stringify({ status: "found", values: Array.from(column) }));
