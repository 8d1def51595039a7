import { gzipSync } from "node:zlib";
import { Random } from "@puzzled/runtime";
import { describe, expect, test } from "vitest";
import { sudokuShape } from "../engine/puzzles/sudoku.js";
import { readSudoku, readSudokus } from "../library.js";
import { filledSudoku } from "../test-support/examples.js";
import { refusal } from "../test-support/refusal.js";

/** A puzzle whose second row is wholly empty. */
function puzzle(boxWidth: number, boxHeight: number): number[] {
  const side = boxWidth * boxHeight;
  return filledSudoku(boxWidth, boxHeight).map((value, i) => (i % 7 < 3 || Math.floor(i / side) === 1 ? 0 : value));
}

function chunks<T>(items: T[], size: number): T[][] {
  return Array.from({ length: items.length / size }, (_, i) => items.slice(i * size, (i + 1) * size));
}

function layOut(
  cells: number[],
  { blank = ".", gap = "", bar = "", rule = "", width = 3, show = String as (value: number) => string } = {},
) {
  const side = Math.sqrt(cells.length);
  const symbols = cells.map((value) => (value === 0 ? blank : show(value)));
  const rows = chunks(symbols, side).map((row) =>
    chunks(row, width)
      .map((box) => box.join(gap))
      .join(bar || gap),
  );
  return chunks(rows, side / width)
    .map((band) => band.join("\n"))
    .join(rule ? `\n${rule}\n` : "\n");
}

const CELLS = puzzle(3, 3);
const GRID = layOut(CELLS);
const LINE = GRID.replaceAll("\n", "");
const SOLVED = filledSudoku(3, 3);
const CSV = layOut(CELLS, { gap: ",", blank: "0" });
const COLUMNS = [...Array(9).keys()];
const numbered = (text, first, gap) =>
  text
    .split("\n")
    .map((line, i) => first + i + gap + line)
    .join("\n");
const eachLine = (text: string, change: (line: string) => string) => text.split("\n").map(change).join("\n");
const SHEET = layOut(CELLS, { gap: ",", blank: "" });
/** The table as a spreadsheet saves it from `top` rows down and `left` columns across. */
const inset = (text, top, left) => eachLine(",,,,,,,,\n".repeat(top) + text, (line) => ",".repeat(left) + line);

describe("a sudoku reads the same", () => {
  test.each<[string, string | Uint8Array]>([
    ["on one line", LINE],
    ["on one line with zeros", `${LINE.replaceAll(".", "0")}\n`],
    ["on one line with dashes", LINE.replaceAll(".", "-")],
    ["on one line with commas", `[${CELLS.join(", ")}]`],
    ["on one line with a comment", `${LINE} # easy`],
    ["on one line under a title", `Puzzle 12\n${LINE}`],
    ["with spaces", layOut(CELLS, { gap: " ", blank: "0" })],
    ["with rules", layOut(CELLS, { gap: " ", bar: " | ", rule: "------+-------+------" })],
    ["with rules and dashes", layOut(CELLS, { blank: "-", gap: " ", bar: " | ", rule: "------+-------+------" })],
    ["with tight rules", layOut(CELLS, { bar: "|", rule: "---|---|---" })],
    ["with other bars", layOut(CELLS, { bar: "!", rule: "---!---!---" })],
    [
      "in a frame",
      `*-----------*\n${eachLine(layOut(CELLS, { bar: "|", rule: "---+---+---" }), (line) => `|${line}|`)}\n*-----------*`,
    ],
    ["with box drawing", layOut(CELLS, { gap: " ", blank: "·", bar: " │ ", rule: "──────┼───────┼──────" })],
    ["with a bar round each cell", eachLine(layOut(CELLS, { gap: " | ", blank: " " }), (line) => `| ${line} |`)],
    ["with gaps between boxes", layOut(CELLS, { bar: " ", rule: " ", blank: "_" })],
    ["as CSV with empty cells", layOut(CELLS, { gap: ",", blank: "" })],
    ["as CSV with a trailing separator", eachLine(layOut(CELLS, { gap: ";", blank: "0" }), (line) => `${line};`)],
    ["with tabs and empty cells", layOut(CELLS, { gap: "\t", blank: "" })],
    [
      "as nested JSON",
      `[\n${chunks(CELLS, 9)
        .map((row) => JSON.stringify(row))
        .join(",\n")}\n]`,
    ],
    ["under a title and comments", `# from the paper\nGrid 01\n\n${GRID}\n`],
    ["under a title as long as a row", `Sudoku 123\n${GRID}`],
    ["in a Markdown fence", `\`\`\`text\n${GRID}\n\`\`\``],
    ["as NumPy saves it", layOut(CELLS, { gap: " ", blank: "0.000e+00", show: (value) => `${value}.000e+00` })],
    ["under its size", `9\n${GRID}`],
    ["with stray spaces and blank lines", eachLine(GRID, (line) => `  ${line} \t\n`)],
    ["from a word processor", GRID.replaceAll("...", "…")],
    ["in UTF-16 with CRLF", Buffer.from(`\ufeff${GRID.replaceAll("\n", "\r\n")}`, "utf16le")],
    ["with question marks", layOut(CELLS, { gap: ",", blank: "?" })],
    ["with crosses", LINE.replaceAll(".", "x")],
    ["from pandas", `,${COLUMNS}\n${numbered(CSV, 0, ",")}`],
    ["from pandas, without its index", `${COLUMNS}\n${CSV}`],
    ["from pandas, without its header", numbered(CSV, 0, ",")],
    ["as pandas prints it", `  ${COLUMNS}\n${numbered(CSV, 0, ",")}`.replaceAll(",", " ")],
    [
      "from R",
      `"",${COLUMNS.map((i) => `"V${i + 1}"`)}\n${numbered(layOut(CELLS, { gap: ",", blank: "NA" }), 1, ",")}`,
    ],
    ["from pandas, with a named index", `row,${COLUMNS}\n${numbered(CSV, 0, ",")}`],
    ["with decimal commas", layOut(CELLS, { gap: ";", blank: "", show: (value) => `${value},0` })],
    ["with a rating beside its first row", GRID.replace("\n", "  rating 2.3\n")],
    ["between an id and a rating", `00ab12cd34ef ${LINE}  2.3`],
    ["after its number", `#12 ${LINE}`],
    ["beside its solution", `quizzes,solutions\n${LINE},${SOLVED.join("")}`],
    ["after its solution", `id;solution;puzzle\n7;${SOLVED.join("")};${LINE}`],
    ["above its solution", `${GRID}\n\nSolution\n${layOut(SOLVED)}`],
    [
      "in a grid beside its solution",
      GRID.split("\n")
        .map((row, i) => `${row}   ${layOut(SOLVED).split("\n")[i]}`)
        .join("\n"),
    ],
    ["at B2 of a spreadsheet", inset(SHEET, 1, 1)],
    ["at B1", inset(SHEET, 0, 1)],
    ["at A3", inset(SHEET, 2, 0)],
    ["at D4", inset(SHEET, 3, 3)],
    ["at B3, under a title", `,Sudoku,,,,,,,,\n${inset(SHEET, 1, 1)}`],
    ["above an empty row and before an empty column", eachLine(`${SHEET}\n,,,,,,,,`, (line) => `${line},`)],
    [
      "an empty column away from its solution",
      SHEET.split("\n")
        .map((row, i) => `${row},,${chunks(SOLVED, 9)[i]}`)
        .join("\n"),
    ],
    ["above a saved state", `[Puzzle]\n${GRID}\n[State]\n${layOut(CELLS.with(0, SOLVED[0]))}`],
    ["above a bare rating", `${GRID}\n2.3`],
    ["right before its rating", `${LINE}#2.3`],
    ["above its rating", `${GRID}\nRating: 2.3`],
    ["gzipped, with CR", gzipSync(GRID.replaceAll("\n", "\r"))],
  ])("%s", (_, file) => {
    const grid = readSudoku(file);
    expect(grid.cells).toEqual(CELLS);
    expect(sudokuShape(grid).boxWidth).toBe(3);
  });
});

describe("a collection gives each of its sudokus", () => {
  const other = CELLS.toReversed();
  const both = (write, between) => [CELLS, other].map(write).join(between);
  test.each([
    ["one a line", both((cells) => cells.join(""), "\n")],
    ["with ids and ratings", `id,puzzle,rating\n${both((cells, i) => `${i},${cells.join("")},1.5`, "\n")}`],
    ["one a line with commas", both((cells) => cells.join(), "\n")],
    ["under their count", `49151\n${both((cells) => cells.join(""), "\n")}`],
    ["one a line under column numbers", `${[...CELLS.keys()]}\n${both((cells) => cells.join(), "\n")}`],
    ["stacked by pandas", `,${COLUMNS}\n${both((cells) => numbered(layOut(cells, { gap: "," }), 0, ","), "\n")}`],
    [
      "each beside its solution",
      both((cells, i) => {
        const solution = chunks(i === 0 ? SOLVED : SOLVED.toReversed(), 9);
        return chunks(cells, 9)
          .map((row, at) => `${row.join("")}  ${solution[at].join("")}`)
          .join("\n");
      }, "\n\n"),
    ],
    ["under headings", both((cells, i) => `Grid 0${i}\n${layOut(cells)}`, "\n")],
    ["with blank lines between", both((cells) => layOut(cells, { gap: " " }), "\n\n")],
    ["with nothing between", both((cells) => layOut(cells), "\n")],
    [
      "from B2 of a spreadsheet",
      inset(
        both((cells) => layOut(cells, { gap: ",", blank: "" }), "\n,,,,,,,,\n"),
        1,
        1,
      ),
    ],
    ["from a spreadsheet", both((cells) => layOut(cells, { gap: ",", blank: "" }), "\n,,,,,,,,\n")],
  ])("%s", (_, text) => {
    expect(readSudokus(text).sudokus.map(({ cells }) => cells)).toEqual([CELLS, other]);
    expect(readSudoku(text, { puzzle: 2 }).cells).toEqual(other);
  });
});

describe("other sizes", () => {
  const large = puzzle(4, 4);
  const hex = layOut(large, { width: 4, show: (value) => (value - 1).toString(16) });

  test.each([
    ["numbers", layOut(large, { width: 4, gap: " ", blank: "0" })],
    ["numbers on one line", large.join(" ")],
    ["digits and then letters", layOut(large, { width: 4, show: (value) => value.toString(17).toUpperCase() })],
    ["letters", layOut(large, { width: 4, show: (value) => (value + 9).toString(36) })],
  ])("16×16 in %s", (_, text) => {
    expect(readSudoku(text).cells).toEqual(large);
  });

  test("a first row that counts up is no header of a 16×16 grid", () => {
    const cells = large.map((_, i) => (i < 16 ? i + 1 : 0));
    expect(readSudoku(layOut(cells, { width: 4, gap: " " })).cells).toEqual(cells);
  });

  test("a grid in which 0 may be a digit names the flag that settles it", () => {
    expect(refusal(() => readSudoku(hex))).toMatchObject({
      reason: "AMBIGUOUS_SUDOKU",
      message: expect.stringContaining("`symbols="),
    });
    expect(readSudoku(hex, { symbols: "0123456789ABCDEF" }).cells).toEqual(large);
  });

  test("a sudoku keeps its own empty first row and column", () => {
    for (const cells of [CELLS, puzzle(5, 2)]) {
      const side = Math.sqrt(cells.length);
      const bare = cells.map((value, i) => (i < side || i % side === 0 ? 0 : value));
      expect(
        readSudoku(
          chunks(
            bare.map((value) => value || ""),
            side,
          ).join("\n"),
        ).cells,
      ).toEqual(bare);
    }
  });

  test("a grid reads the same wherever it stands in a spreadsheet", () => {
    const random = new Random(5);
    for (let trial = 0; trial < 100; trial++) {
      // With two opposite corners given, the grid can stand in only one place.
      const cells = SOLVED.map((value, i) => (i % 80 === 0 || random.below(3) === 0 ? value : 0));
      const [top, left, bottom, right] = [4, 4, 3, 3].map((bound) => random.below(bound));
      const grid = layOut(cells, { gap: ",", blank: "" }) + "\n,,,,,,,,".repeat(bottom);
      const text = eachLine(inset(grid, top, left), (line) => line + ",".repeat(right));
      expect(readSudoku(text).cells, text).toEqual(cells);
    }
  });

  test("a grid's own empty first row is no margin above stacked grids", () => {
    const cells = CELLS.map((value, i) => (i < 9 ? 0 : value));
    const text = inset(`${layOut(cells, { gap: ",", blank: "" })}\n,,,,,,,,\n${SHEET}`, 0, 1);
    expect(readSudokus(text).sudokus.map((sudoku) => sudoku.cells)).toEqual([cells, CELLS]);
  });

  test("a table that may be 9×9 or 10×10 names the flag that settles it", () => {
    const text = inset(`1,,,,,,,,${"\n,,,,,,,,".repeat(8)}`, 1, 1);
    expect(refusal(() => readSudoku(text)).message).toContain("`boxWidth=5`");
    expect(readSudoku(text, { boxWidth: 5 }).cells).toEqual(Array(100).fill(0).with(11, 1));
  });

  test("boxes are as drawn, and otherwise wide", () => {
    const tall = puzzle(2, 3);
    const widthOf = (text: string, boxWidth?: number) => sudokuShape(readSudoku(text, { boxWidth })).boxWidth;
    expect(widthOf(layOut(tall, { width: 2, gap: " ", bar: " | " }))).toBe(2);
    expect(widthOf(layOut(tall, { width: 2, bar: " " }))).toBe(2);
    expect(widthOf(layOut(tall, { width: 2, rule: "------" }))).toBe(2);
    expect(widthOf(layOut(tall, { width: 2 }), 2)).toBe(2);
    expect(widthOf(layOut(tall, { width: 2 }))).toBe(3);
  });
});

describe("a broken sudoku is refused", () => {
  const withRow = (row: number, text: string) => GRID.split("\n").with(row, text).join("\n");
  test.each([
    ["", undefined, "empty"],
    [LINE.slice(1), 1, "80 cells"],
    [`${CELLS},3`, 1, "82 cells"],
    [withRow(3, "12345678"), 4, "8 cells"],
    [withRow(0, "1234x6789"), 1, '"x"'],
    [`Title here\n${withRow(4, "12?456789")}`, 6, '"?"'],
    [layOut(CELLS, { gap: "," }).replace(",.", ",#N/A"), 1, '"#N/A"'],
    [layOut(CELLS, { gap: "," }).replace(".", "NaN"), 1, '"NaN"'],
    [GRID.slice(10), 8, "8 rows of 9"],
    [`${GRID}\n123456789`, 10, "10 rows of 9"],
    [layOut(CELLS.with(80, 10), { gap: " " }), 9, '"10"'],
    [`${LINE}\n${LINE}`, undefined, "2 sudokus"],
    ["1".repeat(2_000_000), undefined, "--max-sudoku-bytes"],
    [`${LINE}\n${LINE.slice(1)}\n${LINE}`, 2, "80 cells"],
    [`${LINE}\n${GRID}`, 2, "9 cells"],
    [`Grid 1\n${GRID}\nGrid 2\n${withRow(2, "1234")}`, 14, "4 cells"],
    [`puzzle,solution\n${LINE.slice(1)},${SOLVED.join("")}`, 2, "80 cells"],
    [`puzzle,solution\n${BigInt(CELLS.join(""))},${SOLVED.join("")}`, 2, "78 cells"],
    [`puzzle,solution\n4.56E+77,${SOLVED.join("")}`, 2, "no whole puzzle"],
    [`${LINE},${SOLVED.join("")}\n,${SOLVED.join("")}`, 2, "no whole puzzle"],
    [withRow(0, "53xx7xxxx"), 1, '"x"'],
    [withRow(0, "53oo7oooo"), 1, '"o"'],
    [`${GRID}\n\n${GRID.slice(10)}\n\n${GRID}`, 18, "8 rows of 9"],
    [`${GRID}\n123456789\n\n${GRID}`, 10, "10 rows of 9"],
    [`${GRID.slice(10)}\n\n${GRID}\n123456789`, 8, "8 rows of 9"],
  ])("case %#", (text, line, cause) => {
    const error = refusal(() => readSudoku(text));
    expect([error.facts.line, error.message]).toEqual([line, expect.stringContaining(cause)]);
  });
});
