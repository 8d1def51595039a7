// A program for magic squares alone: swap a cell of a wrong line with the holder of a value that
// would mend the line, keep the swap unless it makes things worse, and restart when stuck.
// Usage: node magic-loop.mjs N SEED. Prints the values as JSON.
import { seeded } from "./random.mjs";

const n = Number(process.argv[2]);
const below = seeded(Number(process.argv[3]));
const size = n * n;
const lines = 2 * n + 2;
const value = new Int32Array(size);
const holder = new Int32Array(size + 1);
/** Each line's sum less the magic constant: rows, columns, then the two diagonals. */
const excess = new Float64Array(lines);
const wrong = new Int32Array(lines);
let wrongCount = 0;

function addToLine(line, amount) {
  const before = excess[line];
  excess[line] = before + amount;
  // The diagonals count for more, because no swap can pass their error on to one other line.
  return (Math.abs(before + amount) - Math.abs(before)) * (line < 2 * n ? 1 : 3);
}

/** Adds to the lines through a cell, and returns the change in the total error. */
function addToCell(cell, amount) {
  const row = (cell / n) | 0;
  const column = cell - row * n;
  let change = addToLine(row, amount) + addToLine(n + column, amount);
  if (row === column) change += addToLine(2 * n, amount);
  if (row + column === n - 1) change += addToLine(2 * n + 1, amount);
  return change;
}

function cellOf(line, index) {
  if (line < n) return line * n + index;
  if (line < 2 * n) return index * n + line - n;
  return index * n + (line === 2 * n ? index : n - 1 - index);
}

function listWrongLines() {
  wrongCount = 0;
  for (let line = 0; line < lines; line++) if (excess[line] !== 0) wrong[wrongCount++] = line;
}

function shuffle() {
  for (let cell = 0; cell < size; cell++) {
    const other = below(cell + 1);
    value[cell] = value[other];
    value[other] = cell + 1;
  }
  excess.fill((-n * (size + 1)) / 2);
  for (let cell = 0; cell < size; cell++) {
    holder[value[cell]] = cell;
    addToCell(cell, value[cell]);
  }
  listWrongLines();
}

function descend() {
  for (let idle = 0; wrongCount > 0; idle++) {
    if (idle > 200 * size) return false;
    const line = wrong[below(wrongCount)];
    const cell = cellOf(line, below(n));
    const error = excess[line];
    const step = below(2) === 0 ? error : Math.sign(error) * (1 + below(Math.min(Math.abs(error), size)));
    const wanted = value[cell] - step;
    if (wanted < 1 || wanted > size) continue;
    const other = holder[wanted];
    const change = addToCell(cell, -step) + addToCell(other, step);
    if (change > 0) {
      addToCell(cell, step);
      addToCell(other, -step);
      continue;
    }
    if (change < 0) idle = 0;
    value[other] = value[cell];
    holder[value[other]] = other;
    value[cell] = wanted;
    holder[wanted] = cell;
    listWrongLines();
  }
  return true;
}

do shuffle();
while (!descend());
console.log(JSON.stringify({ status: "found", values: Array.from(value) }));
