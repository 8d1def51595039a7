import { printable } from "@puzzled/runtime";
import { print } from "./terminal.js";

/** Prints rows with their columns lined up. */
export function printTable(rows: string[][]): void {
  const shown = rows.map((row) => row.map(printable));
  const widths = shown[0].map((_, column) => shown.reduce((width, row) => Math.max(width, row[column].length), 0));
  for (const row of shown)
    print(
      row
        .map((cell, column) => cell.padEnd(widths[column]))
        .join("  ")
        .trimEnd(),
    );
}
