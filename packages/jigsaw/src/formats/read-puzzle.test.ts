import { gzipSync } from "node:zlib";
import { InputError, Random, stopOf } from "@puzzled/runtime";
import { describe, expect, it } from "vitest";
import { createPuzzle, readPuzzle, solve } from "../index.js";
import { cutPuzzle, EXAMPLE, inChunks, piecesOf, randomWord, textOf } from "../test-support/plain-puzzle.js";

const LINES = EXAMPLE.trimEnd().split("\n");
const PIECES = LINES.slice(1).map((line) => ({ sides: line.split(" ").slice(0, 4), grey: Number(line.split(" ")[4]) }));
const withLine = (line, text) => LINES.with(line - 1, text).join("\n");
const typeset = EXAMPLE.replaceAll("---", "—").replaceAll("--", "–");

describe("a file as people save it", () => {
  const FILES = {
    plain: EXAMPLE,
    "no last newline": EXAMPLE.trimEnd(),
    "byte-order mark": `\ufeff${EXAMPLE}`,
    CRLF: EXAMPLE.replaceAll("\n", "\r\n"),
    CR: EXAMPLE.replaceAll("\n", "\r"),
    "CRLF converted twice": EXAMPLE.replaceAll("\n", "\r\r\n"),
    "UTF-16LE": Buffer.from(`\ufeff${typeset}`, "utf16le"),
    "UTF-16BE with no mark": Buffer.from(EXAMPLE, "utf16le").swap16(),
    "Windows-1252": Buffer.from(`Casse-t\xeate\n${typeset.replaceAll("—", "\x97").replaceAll("–", "\x96")}`, "latin1"),
    gzip: gzipSync(EXAMPLE),
    "blank lines and stray spaces": `\n \n${EXAMPLE.replaceAll(" ", "  ").replaceAll("\n", " \n\n\t ")}`,
    "titles and comments": `My 3 by 3 puzzle\n2024\n==== ====\n# 1 2 3\n${withLine(1, "3 3 10 # size\ntop right bottom left grey\n% note")} // last`,
    "a Markdown fence": `\`\`\`text\n${EXAMPLE}\`\`\`\n`,
    tabs: EXAMPLE.replaceAll(" ", "\t"),
    semicolons: EXAMPLE.replaceAll(" ", "; "),
    "a spreadsheet's CSV": withLine(1, "3 3 10  ")
      .replace(/[+=-]+/g, '"$&"')
      .replaceAll(" ", ","),
    "typeset dashes": typeset,
    "minus signs and hard spaces": EXAMPLE.replaceAll("-", "−").replaceAll(" ", "\u00a0"),
    "padded greys": EXAMPLE.replace(/= (\d)$/gm, "= 000$1"),
  };

  it.each(Object.entries(FILES))("%s, however it is cut into chunks", async (_, file) => {
    const clean = await solve(await readPuzzle(EXAMPLE));
    for (const size of [1, 2, 3, 7, 50, 1000]) {
      const puzzle = await readPuzzle(inChunks(Buffer.from(file), size));
      expect(piecesOf(puzzle)).toEqual(PIECES);
      expect((await solve(puzzle)).header).toEqual(clean.header);
    }
  });

  it.each(["\n", "\r\n", "\r", "\r\r\n"])("numbers lines that end in %j", async (end) => {
    const file = Buffer.from(
      ["title", LINES[0], ...LINES.slice(1, 4), "", "", "# note", ...LINES.slice(4), ""].join(end),
    );
    for (const size of [1, 2, 3, 46, 47, 1000]) {
      const puzzle = await readPuzzle(inChunks(file, size));
      expect(PIECES.map((_, piece) => puzzle.lineOf(piece))).toEqual([3, 4, 5, 9, 10, 11, 12, 13, 14]);
    }
  });

  it("keeps words of every length", async () => {
    for (const length of [...Array.from({ length: 100 }, (_, index) => index + 1), 1000, 40_000]) {
      const plain = cutPuzzle(2, 2, length, (random) => randomWord(length, random));
      expect(piecesOf(await readPuzzle(textOf(plain)))).toEqual(plain.pieces);
    }
  });

  it("reads a file of many blocks from a source that reuses its buffer", async () => {
    const plain = cutPuzzle(70, 60, 1, (random) => randomWord(21, random));
    function* reusing() {
      const buffer = new Uint8Array(150_001);
      for (const chunk of inChunks(Buffer.from(textOf(plain).replaceAll("\n", "\r\n")), buffer.length)) {
        buffer.set(chunk);
        yield buffer.subarray(0, chunk.length);
      }
    }
    const puzzle = await readPuzzle(reusing());
    expect(piecesOf(puzzle)).toEqual(plain.pieces);
    expect(puzzle.lineOf(4199)).toBe(4201);
  });
});

describe("a broken file", () => {
  const piece = LINES[2];
  it.each([
    ["nothing", "", "EMPTY_FILE", {}],
    ["only blanks", " \n\n", "EMPTY_FILE", {}],
    ["no header", LINES.slice(1).join("\n"), "BAD_HEADER", { line: 1 }],
    ["a misread piece above the header", `${piece.replace("+", "x")}\n${EXAMPLE}`, "BAD_HEADER", { line: 1 }],
    ["a garbled header", withLine(1, "3x3 10"), "BAD_HEADER", { line: 1, value: "3x3 10" }],
    ["a negative size", withLine(1, "3 -3 10"), "BAD_HEADER", { line: 1 }],
    ["no word length", withLine(1, "3 3"), "WRONG_FIELD_COUNT", { line: 2 }],
    ["a size of zero", withLine(1, "0 3 10"), "BAD_SIZE", { line: 1 }],
    ["a word length of zero", withLine(1, "3 3 0"), "BAD_WORD_LENGTH", { line: 1 }],
    ["a missing piece", LINES.slice(0, -1).join("\n"), "WRONG_PIECE_COUNT", { line: 9, value: 8, expected: 9 }],
    ["extra pieces", `${EXAMPLE}\n${piece}\n${piece}`, "WRONG_PIECE_COUNT", { line: 12, value: 11, expected: 9 }],
    ["a short word", withLine(3, piece.slice(1)), "WRONG_WORD_LENGTH", { line: 3, value: 9, expected: 10 }],
    ["a long word", withLine(3, `=${piece}`), "WRONG_WORD_LENGTH", { line: 3, value: 11, expected: 10 }],
    [
      "a dash that makes a long word",
      withLine(3, piece.replace("-", "–")),
      "WRONG_WORD_LENGTH",
      { line: 3, value: 11 },
    ],
    ["a stray letter", withLine(3, piece.replace("+", "x")), "BAD_CHARACTER", { line: 3, value: "x" }],
    ["a word that a spreadsheet ran", withLine(3, piece.replace(/\S+/, "#NAME?")), "BAD_CHARACTER", { line: 3 }],
    ["a grey of 256", withLine(3, piece.replace("5", "256")), "BAD_GREY", { line: 3, value: "256" }],
    ["a grey that wraps round", withLine(3, piece.replace("5", "4294967301")), "BAD_GREY", { line: 3 }],
    ["a negative grey", withLine(3, piece.replace("5", "-1")), "BAD_GREY", { line: 3, value: "-1" }],
    ["a fractional grey", withLine(3, piece.replace("5", "0.5")), "BAD_GREY", { line: 3 }],
    ["no grey", withLine(3, piece.slice(0, -2)), "WRONG_FIELD_COUNT", { line: 3, value: 4 }],
    ["a sixth field", withLine(3, `${piece} 1`), "WRONG_FIELD_COUNT", { line: 3, value: 6 }],
    ["a vast header", "999999999 999999999 10\n", "LIMIT_EXCEEDED", { line: 1, limit: "--max-pieces" }],
    ["a header beyond all numbers", `${"9".repeat(400)} 1 10\n`, "LIMIT_EXCEEDED", { limit: "--max-pieces" }],
    ["vast words", "1 1 999999999\n", "LIMIT_EXCEEDED", { line: 1, limit: "--max-word-length" }],
    ["more than the engine can address", "5000 5000 60000\n", "LIMIT_EXCEEDED", {}],
  ])("%s", async (_, file, reason, facts) => {
    await expect(readPuzzle(file)).rejects.toMatchObject({ code: "INVALID_ARGUMENT", reason, facts });
  });

  it("is caught by a stray character at any place in a word", async () => {
    for (const length of [1, 2, 15, 16, 17, 31, 32, 33, 64, 65]) {
      for (let at = 0; at < length; at++) {
        const flat = "=".repeat(length);
        const sides = [flat, flat, flat, flat].with(
          at % 4,
          `${flat.slice(0, at)}${"*<./"[at % 4]}${flat.slice(at + 1)}`,
        );
        await expect(readPuzzle(`1 1 ${length}\n${sides.join(" ")} 0\n`)).rejects.toMatchObject({
          reason: "BAD_CHARACTER",
        });
      }
    }
  });

  it.each([
    ["line", "=", { reason: "LIMIT_EXCEEDED", facts: { limit: "--max-line-bytes", line: 2 } }],
    ["run of blank lines", "\n", { reason: "LIMIT_EXCEEDED", facts: { limit: "--max-comment-bytes" } }],
    ["run of returns", "\r", { reason: "LIMIT_EXCEEDED" }],
    ["run of pieces", `${piece}\n`, { reason: "WRONG_PIECE_COUNT", facts: { line: 11 } }],
  ])("with an endless %s is refused", async (_, text, error) => {
    function* endless() {
      yield Buffer.from("3 3 10\n");
      for (const chunk = Buffer.from(text.repeat(5000)); ; ) yield chunk;
    }
    await expect(readPuzzle(endless())).rejects.toMatchObject(error);
  });

  it("is refused when gzip expands past the limit", async () => {
    const reading = readPuzzle(gzipSync(EXAMPLE), { limits: { maxPuzzleBytes: 300 } });
    await expect(reading).rejects.toMatchObject({ facts: { limit: "--max-puzzle-bytes" } });
  });

  it("is never misread, whatever is done to it", async () => {
    const random = new Random(1);
    const JUNK = ["+", "-", "=", " ", "\t", ",", "\n", "\r", "0", "9", "x", "\0", "\xff", "–", ""];
    let accepted = 0;
    for (let round = 0; round < 1500; round++) {
      let body = EXAMPLE.slice(7);
      for (let edits = 1 + random.below(2); edits > 0; edits--) {
        const at = random.below(body.length);
        body = body.slice(0, at) + JUNK[random.below(JUNK.length)] + body.slice(at + random.below(2));
      }
      const rows = body
        .replaceAll("–", "--")
        .split(/[\r\n]/)
        .map((line) => line.split(/[ \t,]/).filter(Boolean))
        .filter((row) => row.length);
      const isRight =
        rows.length === 9 && rows.every((row) => /^([+=-]{10} ){4}\d+$/.test(row.join(" ")) && Number(row[4]) < 256);
      const read = await readPuzzle(inChunks(Buffer.from(`3 3 10\n${body}`), 1 + random.below(500))).then(
        piecesOf,
        (error) => error,
      );
      if (isRight) expect(read).toEqual(rows.map((row) => ({ sides: row.slice(0, 4), grey: Number(row[4]) })));
      else expect(read, JSON.stringify(body)).toBeInstanceOf(InputError);
      accepted += Number(isRight);
    }
    expect(accepted).toBeGreaterThan(50);
  });
});

describe("bounds", () => {
  it("asks for memory before it takes any", async () => {
    const refusal = new Error("no room");
    const reserve = (bytes) => {
      if (bytes > 1e9) throw refusal;
    };
    await expect(readPuzzle("4096 4096 24\n", { reserve })).rejects.toBe(refusal);
  });

  it("stops when told to", async () => {
    await expect(readPuzzle(EXAMPLE, { stop: stopOf({ signal: AbortSignal.abort() }) })).rejects.toMatchObject({
      code: "CANCELLED",
    });
  });
});

describe("an edge-matching file", () => {
  const BOARD = "0 0 7 2000000000\n1 7 0 0\n2000000000 0 0 5\n0 1 5 0\n";

  it("turns each number into a palindrome of its own", async () => {
    const puzzle = await readPuzzle(`A board\n2 2\n${BOARD}`);
    const words = piecesOf(puzzle).flatMap(({ sides }) => sides);
    const numbers = BOARD.trim().split(/\s/);
    for (const [side, word] of words.entries()) {
      expect(words.map((other) => [...other].reverse().join("") === word)).toEqual(
        numbers.map((other) => other === numbers[side]),
      );
      expect(/^=+$/.test(word)).toBe(numbers[side] === "0");
    }
    expect(puzzle).toMatchObject({ width: 2, height: 2, firstPieceFixed: false });
    expect(puzzle.lineOf(3)).toBe(6);
  });

  it("takes its size from the options when it has no header", async () => {
    expect(await readPuzzle(BOARD, { size: { width: 4, height: 1 } })).toMatchObject({ width: 4, height: 1 });
  });

  it.each([
    [BOARD, undefined, "SIZE_NEEDED", 1],
    [`2 2\n${BOARD}`, { width: 4, height: 1 }, "SIZE_MISMATCH", 1],
    [`3 1\n${BOARD}`, undefined, "WRONG_PIECE_COUNT", 5],
    [`2 2\n${BOARD.replace("1 7", "1 -7")}`, undefined, "BAD_EDGE", 3],
    [`2 2\n${BOARD.replace("1 7", "1")}`, undefined, "WRONG_FIELD_COUNT", 3],
  ])("is refused: %j", async (file, size, reason, line) => {
    await expect(readPuzzle(file, { size })).rejects.toMatchObject({ reason, facts: { line } });
  });
});

describe("structured pieces", () => {
  it("make the puzzle that their file makes", async () => {
    const puzzle = createPuzzle({ width: 3, height: 3, pieces: PIECES });
    expect((await solve(puzzle)).header).toEqual((await solve(await readPuzzle(EXAMPLE))).header);
    expect(puzzle.lineOf(1)).toBeUndefined();
  });

  it.each([
    [{ ...PIECES[2], grey: 256 }, "BAD_GREY", "pieces[2].grey"],
    [{ ...PIECES[2], sides: PIECES[2].sides.slice(1) }, "WRONG_SIDE_COUNT", "pieces[2].sides"],
    [{ ...PIECES[2], sides: PIECES[2].sides.with(1, "====\n=====") }, "BAD_CHARACTER", "pieces[2].sides[1]"],
    [{ ...PIECES[2], sides: PIECES[2].sides.with(3, "") }, "WRONG_WORD_LENGTH", "pieces[2].sides[3]"],
  ])("name the field at fault: %j", (piece, reason, field) => {
    const create = () => createPuzzle({ width: 3, height: 3, pieces: PIECES.with(2, piece) });
    expect(create).toThrow(expect.objectContaining({ reason, facts: expect.objectContaining({ field }) }));
  });
});
