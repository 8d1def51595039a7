import { gzipSync } from "node:zlib";
import { InputError, Random } from "@puzzled/runtime";
import { describe, expect, it } from "vitest";
import { checkPlacements, checkPlacementsFile, createPuzzle, readPuzzle, solve } from "../../index.js";
import {
  cutPuzzle,
  EXAMPLE,
  EXAMPLE_PLACEMENTS,
  inChunks,
  obeysRules,
  randomWord,
} from "../../test-support/plain-puzzle.js";

const puzzle = await readPuzzle(EXAMPLE);
const VALID = { valid: true, pieces: 9, placed: 9, faultCount: 0, faults: [] };

function csv(names, separator = ",") {
  const rows = EXAMPLE_PLACEMENTS.piece.map((_, at) => names.map((name) => EXAMPLE_PLACEMENTS[name]?.[at] ?? "note"));
  return `${[names, ...rows].map((row) => row.join(separator)).join("\n")}\n`;
}
const CSV = csv(["piece", "x", "y", "turns", "grey"]);

describe("checking placements", () => {
  it.each([
    ["piece", 8, 9, "out-of-range"],
    ["x", 8, 3, "out-of-range"],
    ["y", 8, -1, "out-of-range"],
    ["turns", 8, 5, "out-of-range"],
    ["turns", 8, 0, "border"],
    ["turns", 4, 1, "misfit"],
    ["x", 8, 1, "cell-taken"],
    ["piece", 8, 4, "piece-reused"],
    ["x", 0, 2, "first-piece"],
  ])("finds %s of placement %i changed to %i", (column, index, value, kind) => {
    const verdict = checkPlacements(puzzle, {
      ...EXAMPLE_PLACEMENTS,
      grey: [],
      [column]: EXAMPLE_PLACEMENTS[column].with(index, value),
    });
    expect(verdict).toMatchObject({ valid: false, placed: 8, faultCount: 1, faults: [{ kind, index }] });
  });

  it("agrees with a plain check on placements changed at random", async () => {
    const random = new Random(2);
    const verdicts = new Set();
    for (let seed = 0; seed < 500; seed++) {
      const stem = "+".repeat([0, 0, 20, 40][seed % 4]);
      const plain = cutPuzzle(
        1 + random.below(3),
        1 + random.below(3),
        seed,
        () => stem + randomWord(2, random) + stem,
      );
      const packed = createPuzzle(plain);
      const { placements } = await solve(packed);
      const column = Object.values(placements)[random.below(5)];
      column[random.below(column.length)] = random.below(4);
      const { valid } = checkPlacements(packed, placements);
      expect(valid).toBe(obeysRules(plain, placements));
      verdicts.add(valid);
    }
    expect(verdicts.size).toBe(2);
  });

  it("refuses columns of unequal length", () => {
    const check = () => checkPlacements(puzzle, { ...EXAMPLE_PLACEMENTS, y: [0] });
    expect(check).toThrow(expect.objectContaining({ reason: "RAGGED_COLUMNS" }));
  });
});

describe("a placements file", () => {
  it.each(
    Object.entries({
      plain: CSV,
      "no header": CSV.slice(CSV.indexOf("\n") + 1),
      "row numbers from pandas": `,${CSV.trimEnd().replaceAll("\n", "\n77,")}`,
      "floats from NumPy": `# ${CSV.replace(/\d/g, "$&.000000e+00").replaceAll(",", " ")}`,
      "notes with commas, line breaks or nothing": CSV.replace("grey", "grey,note").replace(/\d\n/g, (end) =>
        end.replace("\n", [",\n", ',"a, #b\n1,2"\n', ",two words\n"][Number(end[0]) % 3]),
      ),
      "no greys": csv(["piece", "x", "y", "turns"]),
      "other columns, in any order and case": csv(["y", "comment", "turns", "x", "piece"]).toUpperCase(),
      "a spreadsheet's": `\ufeffMy answer\r\n\r\n${csv(["x", "y", "piece", "turns"], ";").replace(/\w+/g, '"$&"').replaceAll("\n", ";\r\n")}`,
      "gzipped UTF-16": gzipSync(
        Buffer.from(`\ufeff${CSV.replaceAll(",", "\t").replace("grey", "gray").trimEnd()}`, "utf16le"),
      ),
    }),
  )("is read: %s", async (_, file) => {
    for (const size of [1, 13, 1000])
      expect(await checkPlacementsFile(puzzle, inChunks(Buffer.from(file), size))).toEqual(VALID);
  });

  it("has its faults named by line", async () => {
    const verdict = await checkPlacementsFile(puzzle, `\n${CSV.replace("5,1,1,0,4", "5,1,1,0,44")}`);
    expect(verdict.faults).toMatchObject([{ kind: "wrong-grey", line: 7, piece: 5, cell: { x: 1, y: 1 } }]);
  });

  it("is not valid with a row missing or repeated", async () => {
    expect(await checkPlacementsFile(puzzle, CSV.replace("5,1,1,0,4\n", ""))).toMatchObject({
      valid: false,
      placed: 8,
      faultCount: 0,
    });
    const repeated = await checkPlacementsFile(puzzle, CSV + "5,1,1,0,4\n".repeat(30));
    expect(repeated).toMatchObject({ valid: false, placed: 9, faultCount: 30, faults: { length: 20 } });
  });

  it.each([
    ["", "EMPTY_FILE", undefined],
    [EXAMPLE, "BAD_HEADER", 1],
    ["0 0 O 0\n7 1 0 3\n", "BAD_PLACEMENT", 1],
    ["piece,note,x,y,turns\n0,two words,,0,0\n", "BAD_PLACEMENT", 2],
    ['piece,x,y,turns,note\n0,0,0,0,"open\n', "BAD_CELL", 2],
    [CSV.replace("piece,x,y", "id,row,column"), "BAD_HEADER", 1],
    [CSV.replace("7,1,0", "7,,0"), "WRONG_FIELD_COUNT", 3],
    [CSV.replace("7,1,0", "#N/A,1,0"), "BAD_PLACEMENT", 3],
    [CSV.replace("7,1,0", "7.000,1,0"), "BAD_PLACEMENT", 3],
    [CSV.replace("7,1,0", "7,-1,0"), "BAD_PLACEMENT", 3],
    [CSV.replace("7,1,0", "4294967303,1,0"), "BAD_PLACEMENT", 3],
    [CSV + "0,0,0,0,0\n".repeat(200_000), "TOO_MANY_PLACEMENTS", 100_021],
  ])("is refused when broken (%#)", async (file, reason, line) => {
    const error = await checkPlacementsFile(puzzle, file).catch((thrown) => thrown);
    expect([error.reason, error.facts.line, error.facts.field]).toEqual([reason, line, "placements"]);
  });

  it("gets a verdict or an input error, whatever is done to it", async () => {
    const random = new Random(3);
    for (let round = 0; round < 1000; round++) {
      const bytes = Buffer.from(CSV);
      for (let edits = 1 + random.below(3); edits > 0; edits--) {
        bytes[random.below(bytes.length)] = random.below(2)
          ? random.below(256)
          : "019,\r\n ".charCodeAt(random.below(7));
      }
      const result = await checkPlacementsFile(puzzle, inChunks(bytes, 1 + random.below(200))).catch(
        (thrown) => thrown,
      );
      expect(result instanceof InputError || result.pieces === 9, String(result)).toBe(true);
    }
  });
});
