import { gzipSync } from "node:zlib";
import { InputError, Random } from "@puzzled/runtime";
import { describe, expect, it } from "vitest";
import {
  Board,
  distance,
  type EdgeListOptions,
  type MatrixOptions,
  matrixCsv,
  readEdgeList,
  readMap,
  readMatrix,
  shortestPath,
} from "../index.js";
import { csvOf, edgesOf, failureOf, pick, randomCells } from "../test-support/slow.js";

describe("maps", () => {
  const clean = readMap(".#3.\n...9\n");

  it("have their top row first", () => {
    const board = new Board({ map: clean });
    expect([
      board.width,
      board.height,
      board.costAt(1, 1),
      board.costAt(2, 1),
      board.costAt(3, 0),
      board.costAt(0, 0),
    ]).toEqual([4, 2, Infinity, 3, 9, 1]);
  });

  it.each([
    "\ufeff.#3.\r\n...9",
    "\n  .#3. \r\r...9\t\n\n",
    "Level 1\n# drawn in 2024\n.#3.\n...9\n",
    ". # 3 .\n. . . 9\n",
    ".;#;3;.\n.;.;.;9\n;;;\n",
    ".#3.\n…9\n",
    gzipSync(Buffer.from("\ufeff.#3.\n...9\n", "utf16le")),
  ])("read the same when saved as %j", (file) => expect(readMap(file)).toEqual(clean));

  it.each([
    ["", "EMPTY_FILE", undefined],
    ["....\n\n...\n", "RAGGED_ROW", 3],
    ["....\n.x..\n", "BAD_CELL", 2],
    ["S...\n....\n", "BAD_CELL", 1],
    ["10 12\n11 13\n", "BAD_CELL", 1],
    ["no map here\n", "BAD_CELL", 1],
  ])("refuse %j as %s", (file, reason, line) => {
    const error = failureOf(() => readMap(file));
    expect([error.reason, error.facts.line]).toEqual([reason, line]);
  });
});

describe("matrices", () => {
  const NUMBERED = "3: 1>2 2>1=2 2>3";
  const LABELLED = "3: a>b b>a=2 b>c";

  it.each([
    ["0,1,0\n2,0,1\n0,0,0\n", NUMBERED],
    ["0;1,00;0\r\n2,00;0,00;1\r\n0;0;0", NUMBERED],
    ["  0  1 0\n 2 0\t1 \n0 0 0\n", NUMBERED],
    ["0.000000000000000000e+00 1.000000000000000000e+00 0\n2e0 0 1\n0 0 0\n", NUMBERED],
    ['"0","1,0","0"\n"2","0","1"\n"0","0","0"\n', NUMBERED],
    ["0;1;0;\n2;0;1;\n0;0;0;\n;;;\n", NUMBERED],
    [",1,\n2,,1\n,,\n", NUMBERED],
    ["\t1\t\n2\t\t1\n\t\t\n", NUMBERED],
    ["Roads, 2024\n# made by hand\n\n0,1,0\n2,0,1\n0,0,0\n", NUMBERED],
    ["Roads;;\n;;\n0;1;0\n2;0;1\n0;0;0\n", NUMBERED],
    ["sep=;\n0;1;0\n2;0;1\n0;0;0\n", NUMBERED],
    ["3\n0 1 0\n2 0 1\n0 0 0\n", NUMBERED],
    [",1,2,3\n1,0,1,0\n2,2,0,1\n3,0,0,0\n", NUMBERED],
    ["id,3,1,2\n1,0,0,1\n2,1,2,0\n3,0,0,0\n", NUMBERED],
    ["1,2,3\n0,1,0\n2,0,1\n0,0,0\n", NUMBERED],
    ["1,0,1,0\n2,2,0,1\n3,0,0,0\n", NUMBERED],
    ["  1 2 3\n1 0 1 0\n2 2 0 1\n3 0 0 0\n", NUMBERED],
    [",a,b,c\na,0,1,0\nb,2,0,1\nc,0,0,0\n", LABELLED],
    ["from/to;C;A;B;\na;;;1;\nb;1;2;;\nc;;;;\n", LABELLED],
    ["#,c,a,b\nc,,,\na,,,1\nb,1,2,\n", LABELLED],
    ["a b c\na 0 1 0\nb 2 0 1\nc 0 0 0\n", LABELLED],
    ["Title\na,b,c\n0,1,0\n2,0,1\n0,0,0\n", LABELLED],
    ["Title,,,\na,0,1,0\nb,2,0,1\nc,0,0,0\n", LABELLED],
    [",a,b,c\n0,0,1,0\n1,2,0,1\n2,0,0,0\n", LABELLED],
    [';"x;y";p, q\n"x;y";0;1\np, q;0;0\n', "2: x;y>p, q"],
    [",x;y,z\nx;y,0,1\nz,0,0\n", "2: x;y>z"],
    [",a,A\nA,1,0\na,0,0\n", "2: A>a"],
    ["0,5,7\n5,0,3\n7,3,0\n", "3: 1>2=5 1>3=7 2>1=5 2>3=3 3>1=7 3>2=3"],
    ["0;1,500\n0,5;0\n", "2: 1>2=1.5 2>1=0.5"],
    ["FALSE,TRUE\nFALSE,FALSE\n", "2: 1>2"],
    ["0,0,1\n0,0,0\n1,0,0\n", "3: 1>3 3>1"],
    ["a;1;;\nb;;1;\nc;;;\n", "3: a>a b>b"],
    ["1\n", "1: 1>1"],
  ])("read %j", (file, expected) => expect(edgesOf(readMatrix(file))).toBe(expected));

  it.each([
    [" \n", "EMPTY_FILE", undefined],
    ["0,1,0\n1,0\n0,1,0\n", "RAGGED_ROW", 2],
    ["0,1\n1,0,1\n0,1,0\n", "RAGGED_ROW", 1],
    ["0,1,0\n1,0,1\n0,1,0,1\n", "RAGGED_ROW", 3],
    ["0,1,0,1\n1,0,1,0\n0,1,0,1\n", "NOT_SQUARE", 3],
    ["0,5,7,2\n5,0,3,1\n7,3,0,4\n", "NOT_SQUARE", 1],
    ["0,1,0\n1,0,x\n0,1,0\n", "BAD_CELL", 2],
    ["0,x,0\n1,0,1\n0,1,0\n", "BAD_CELL", 1],
    ["0,1,0\nx,0,1\n0,1,0\n", "BAD_CELL", 2],
    [",a,b\na,0,1\nc,1,0\n", "BAD_LABEL", 1],
    ["a,0,1\na,1,0\n", "BAD_LABEL", 2],
    [",c,b\na,0,1,0\nb,1,0,1\nc,0,1,0\n", "RAGGED_ROW", 1],
    ["0,1e999\n0,0\n", "BAD_CELL", 1],
  ])("refuse %j as %s", (file, reason, line) => {
    const error = failureOf(() => readMatrix(file));
    expect([error.reason, error.facts.line]).toEqual([reason, line]);
  });

  it.each<[string, string, MatrixOptions, string]>([
    ["0,1,2,3\n1,0,1,0\n2,2,0,1\n3,0,0,0\n", "`labels=both`", { labels: "both" }, NUMBERED],
    ["0,1,2\n1,0,1\n2,1,0\n", "`labels=none`", { labels: "none" }, "3: 1>2 1>3=2 2>1 2>3 3>1=2 3>2"],
    ["0;1,500\n0;0\n", "`decimalMark`", { decimalMark: "." }, "2: 1>2=1500"],
  ])("name the doubt in %j, which %s settles", (file, flag, options, expected) => {
    expect(failureOf(() => readMatrix(file))).toMatchObject({
      reason: "AMBIGUOUS_FILE",
      message: expect.stringContaining(flag),
    });
    expect(edgesOf(readMatrix(file, options))).toBe(expected);
  });

  it("are never misread, whatever mix of habits wrote them", () => {
    const random = new Random(1);
    let read = 0;
    for (let trial = 0; trial < 2000; trial++) {
      const cells = randomCells(random, 6, [0, 0, 0, 1, 1, 4], trial % 2 === 0);
      const [hasRows, hasColumns, blanks, trailing] = [0, 1, 2, 3].map(() => random.below(2) === 0);
      const separator = pick(random, blanks ? [",", ";", "\t"] : [",", ";", "\t", " "]);
      if (cells.length < 2 || cells.flat().filter(Boolean).length === 0) continue;
      const names = cells.map((_, id) => (hasRows || hasColumns ? `v${id}` : String(id + 1)));
      const order = hasRows && hasColumns ? random.shuffle([...cells.keys()]) : [...cells.keys()];
      const rows = cells.map((row, id) => [
        ...(hasRows ? [names[id]] : []),
        ...order.map((column) => row[column] || (blanks ? "" : 0)),
      ]);
      const corner = hasRows ? pick(random, [[], [""], ["name"]]) : [];
      const table = hasColumns ? [[...corner, ...order.map((column) => names[column])], ...rows] : rows;
      const file =
        pick(random, ["", "# a graph\n", "Graph\n\n"]) +
        csvOf(trailing ? table.map((row) => [...row, ""]) : table, separator);
      const edges = cells.flatMap((row, from) =>
        row.flatMap((cell, to) => (cell ? [`${names[from]}>${names[to]}${cell === 1 ? "" : `=${cell}`}`] : [])),
      );
      try {
        expect(edgesOf(readMatrix(file)), file).toBe(`${cells.length}: ${edges.sort().join(" ")}`);
        read++;
      } catch (error) {
        expect((error as InputError).reason, `${file}${error}`).toBe("AMBIGUOUS_FILE");
      }
    }
    expect(read).toBeGreaterThan(1500);
  });

  it("take squares when they have k*k rows and no labels, and answer in kind", () => {
    const graph = readMatrix([...matrixCsv(new Board(), { separator: ";" })].join(""));
    expect(distance(graph, "G3", "23")).toBe(0);
    expect([...(shortestPath(graph, "A1", "E3")?.route ?? [])]).toEqual(["A1", "C2", "E3"]);
    expect([...(shortestPath(graph, "1", "21")?.route ?? [])]).toEqual(["1", "11", "21"]);
    expect(failureOf(() => distance(graph, "1", "65")).reason).toBe("UNKNOWN_VERTEX");
  });

  it("are written with labels that stay text", () => {
    const graph = readEdgeList('=1+1,"a ""b"", c"\n', { directed: true });
    expect([...matrixCsv(graph)].join("")).toBe(`,'=1+1,"a ""b"", c"\n'=1+1,0,1\n"a ""b"", c",0,0\n`);
  });
});

describe("edge lists", () => {
  it.each<[string, EdgeListOptions, string]>([
    ["a,b\nb,c\nb,a\n", {}, "3: a>b b>a b>c c>b"],
    ["a b\nb c {}\nd\n", { directed: true }, "4: a>b b>c"],
    ["# roads\nRoads of the north\nSource;Target;Weight\na;b;2,5\nb;c;0\n", { directed: true }, "3: a>b=2.5"],
    ["Weight,Target,Type,Source\n2,b,road,a\n", { directed: true }, "2: a>b=2"],
    ["```csv\na,b\n```\n", { directed: true }, "2: a>b"],
    ["to,from\na,b\n", { directed: true }, "2: b>a"],
    ["u v\n1 2\n2 3\n", { directed: true }, "3: 1>2 2>3"],
    ["city,town,km\na,b,3\n", { directed: true }, "2: a>b=3"],
    ["city,town\na,b\n", { directed: true, header: true }, "2: a>b"],
    ["start,end\nend,x\n", { directed: true }, "3: end>x start>end"],
    ["New York, Los Angeles\nBoston, New York\n", { directed: true }, "3: Boston>New York New York>Los Angeles"],
    ["a,b,5\nb,a,3\n", { weighted: true }, "2: a>b=3 b>a=3"],
    ["0,0 1,2\n", { separator: " ", directed: true }, "2: 0,0>1,2"],
  ])("read %j with %j", (file, options, expected) => expect(edgesOf(readEdgeList(file, options))).toBe(expected));

  it.each([
    ["# nothing\n", "EMPTY_FILE", undefined],
    ["a,b\nb,c,1,2\n", "RAGGED_ROW", 2],
    ['a,b\n"two\nlines,b\n', "BAD_CELL", 2],
    ["a,b,1\nb,c,x\n", "BAD_CELL", 2],
    ["a,b,x\nb,c,1\n", "BAD_CELL", 1],
    ["a,b\nc,d\n,c\n", "BAD_LABEL", 3],
    ["a,b\nc,d\nb;c\n", "BAD_LABEL", 3],
    ["a,b,5\nb,a,3\n", "AMBIGUOUS_FILE", 2],
    ["0,0 1,2\n", "AMBIGUOUS_FILE", 1],
  ])("refuse %j as %s", (file, reason, line) => {
    const error = failureOf(() => readEdgeList(file));
    expect([error.reason, error.facts.line]).toEqual([reason, line]);
  });

  it("refuse a negative cost", () => {
    expect(failureOf(() => readEdgeList("a,b,-1\n", { weighted: true })).reason).toBe("BAD_CELL");
  });
});

it.each([
  ["map", readMap, "Title\n.#3.\n...9\n"],
  ["matrix", readMatrix, ';a;"b"\na;0;1,5\nb;2e1;\n'],
  ["matrix", readMatrix, "0,1,0\n1,0,1\n0,1,0\n"],
  ["edge list", readEdgeList, 'source,target,weight\na,"b",1\nb,c,2.5\nd\n'],
])("a mangled %s is read or refused, and never crashes the reader", (_, read, sample) => {
  const random = new Random(2);
  const scraps = [...'\n\n,,;\t "#.-e01a…\u00a0', "", "", "", "1e400", "9".repeat(30), "1,000", "true", "__proto__"];
  for (let trial = 0; trial < 1500; trial++) {
    const characters = [...sample];
    for (let edits = 1 + random.below(6); edits > 0; edits--)
      characters.splice(random.below(characters.length), random.below(4), pick(random, scraps));
    try {
      read(characters.join(""));
    } catch (error) {
      expect(error, JSON.stringify(characters.join(""))).toBeInstanceOf(InputError);
    }
  }
});
