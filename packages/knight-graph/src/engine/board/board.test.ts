import { describe, expect, it } from "vitest";
import { failureOf } from "../../test-support/slow.js";
import { Board, type BoardOptions } from "./board.js";
import { parseSquare, squareName } from "./square.js";

describe("squares", () => {
  it.each([
    ["G3", 6, 2],
    ["g3", 6, 2],
    ["Z1", 25, 0],
    ["AA10", 26, 9],
    ["0,0", 0, 0],
    [" -3,4", -3, 4],
    ["(-0, +7)", 0, 7],
  ])("reads %s", (name, x, y) => expect(parseSquare(name)).toEqual({ x, y }));

  it("reads back every name that it writes", () => {
    for (const x of [0, 25, 26, 701, 702, 18_277, 999_999_999])
      expect(parseSquare(squareName(x, x))).toEqual({ x, y: x });
  });

  it.each([
    ["I9", "SQUARE_OFF_BOARD", "A1 to H8"],
    ["A0", "SQUARE_OFF_BOARD", "A1 to H8"],
    ["-1,0", "SQUARE_OFF_BOARD", "0,0 to 7,7"],
    ["1.5,2", "BAD_SQUARE", "G3"],
    ["", "BAD_SQUARE", "missing"],
    ["b2", "SQUARE_BLOCKED", "B2"],
  ])("refuses %j as %s", (name, reason, words) => {
    const error = failureOf(() => new Board({ blocked: ["B2"] }).locate(name, "source"));
    expect(error).toMatchObject({ code: "INVALID_ARGUMENT", reason, facts: { field: "source" } });
    expect(error.message).toContain(words);
  });

  it("refuses coordinates that could not be held exactly", () => {
    expect(failureOf(() => new Board({ infinite: true }).locate("9007199254740993,0")).reason).toBe("SQUARE_OFF_BOARD");
  });
});

describe("boards", () => {
  const map = { width: 2, height: 1, cells: Uint8Array.of(2, 6) };

  it.each<[BoardOptions, string]>([
    [{ width: 0, height: 8 }, "BAD_BOARD"],
    [{ width: 8 }, "BAD_BOARD"],
    [{ width: 1_000_000_001, height: 1 }, "BAD_BOARD"],
    [{ infinite: true, width: 8, height: 8 }, "BAD_BOARD"],
    [{ width: 3, height: 1, map }, "BAD_BOARD"],
    [{ leaper: [0, 0] }, "BAD_LEAPER"],
    [{ leaper: [-1, 2] }, "BAD_LEAPER"],
    [{ costs: [["A1", 0]] }, "BAD_COST"],
    [{ blocked: ["J1"] }, "SQUARE_OFF_BOARD"],
  ])("refuses %j", (options, reason) => expect(failureOf(() => new Board(options)).reason).toBe(reason));

  it("lays listed squares over a map without changing the map", () => {
    const board = new Board({ map, blocked: ["A1"] });
    expect([board.costAt(0, 0), board.costAt(1, 0), map.cells[0]]).toEqual([Infinity, 5, 2]);
  });
});
