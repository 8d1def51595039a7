import { FaultKind, Outcome, PictureFormat, View } from "@puzzled/api/jigsaw";
import { createLocalClient } from "@puzzled/rpc/service";
import { collect, startService } from "@puzzled/rpc/testing";
import { afterAll, describe, expect, it } from "vitest";
import { decodePicture, encodePng, readPuzzle } from "../index.js";
import { EXAMPLE, EXAMPLE_PLACEMENTS, inChunks, packedOf, piecesOf } from "../test-support/plain-puzzle.js";
import { jigsawService } from "./index.js";

const FILE = Buffer.from(EXAMPLE);
const PIECES = piecesOf(await readPuzzle(EXAMPLE));
const puzzle = { source: { case: "text", value: EXAMPLE } };
const LAST = { last: true };
const dataChunk = (value) => ({ content: { case: "data", value } });
const listChunk = (pieces) => ({ content: { case: "pieceList", value: { width: 3, height: 3, pieces } } });
const packedChunk = (pieces) => ({
  content: { case: "packedPieces", value: packedOf({ width: 3, height: 3, pieces }) },
});
const recipe = (value) => ({ source: { case: "recipe", value } });
const batchesOf = (responses) => responses.flatMap(({ event }) => (event.case === "batch" ? [event.value] : []));
const bytesOf = async (stream) => Buffer.concat((await collect(stream)).map(({ data }) => data));

const TRANSPORTS = {
  "in this process": async () => ({ client: await createLocalClient(jigsawService), close() {} }),
  "over a socket": () => startService(jigsawService),
};

describe.each(Object.entries(TRANSPORTS))("the service %s", async (_, start) => {
  const { client, close } = await start();
  afterAll(close);

  it("streams the same answer for every form of a puzzle", async () => {
    const streams = [
      client.reconstruct({ puzzle }),
      client.reconstruct({ puzzle: { source: { case: "file", value: FILE } } }),
      client.reconstruct({ puzzle: { source: listChunk(PIECES).content } }),
      client.reconstructUpload([{ chunk: dataChunk(FILE), last: true }]),
      client.reconstructUpload([
        {},
        ...inChunks(FILE, 100).flatMap((bytes) => [{ chunk: dataChunk(bytes) }, { chunk: {} }]),
        LAST,
      ]),
      client.reconstructUpload([{ chunk: listChunk(PIECES.slice(0, 4)) }, { chunk: listChunk(PIECES.slice(4)) }, LAST]),
      client.reconstruct({ puzzle: { source: packedChunk(PIECES).content } }),
      client.reconstructUpload([
        { chunk: packedChunk(PIECES.slice(0, 4)) },
        { chunk: packedChunk(PIECES.slice(4)) },
        LAST,
      ]),
    ];
    const tokens = new Set();
    for (const stream of streams) {
      const responses = await collect(stream);
      const batches = batchesOf(responses);
      expect(responses[0].event).toMatchObject({ case: "header", value: { width: 3, height: 3, seed: 0 } });
      for (const [name, column] of Object.entries(EXAMPLE_PLACEMENTS))
        expect(batches.flatMap((batch) => [...batch[name]])).toEqual(column);
      expect(responses.at(-1).event.value).toMatchObject({ outcome: Outcome.COMPLETE, placed: 9, provedUnique: true });
      tokens.add(batches[0].token);
    }
    expect(tokens.size).toBe(1);
  });

  it("resumes either form of the stream", async () => {
    const options = { seed: 4 };
    const resume = { offset: 7, token: (await client.solve({ puzzle, options })).header.token };
    for (const stream of [
      client.reconstruct({ puzzle, options, resume }),
      client.reconstructUpload([{ options, resume, chunk: dataChunk(FILE) }, LAST]),
    ]) {
      expect(batchesOf(await collect(stream)).map(({ offset, count, piece }) => [offset, count, ...piece])).toEqual([
        [7, 2, 8, 6],
      ]);
    }
    await expect(collect(client.reconstruct({ puzzle, resume }))).rejects.toMatchObject({
      code: "FAILED_PRECONDITION",
    });
  });

  it("answers that a damaged puzzle has no assembly", async () => {
    const damaged = EXAMPLE.replace("=+--=++=-= =-===-++==", "=++++++++= =--------=");
    const { summary, placements } = await client.solve({ puzzle: { source: { case: "text", value: damaged } } });
    expect(summary).toMatchObject({ outcome: Outcome.NO_ASSEMBLY, placed: 8, failure: { cell: { x: 1, y: 1 } } });
    expect(summary.failure.suspects[0]).toMatchObject({ piece: 5, line: 7 });
    expect(placements.piece).not.toContain(5);
  });

  it("gives the caller's ids back, with the placements and in the report", async () => {
    const pieces = [...PIECES, { ...PIECES[5], grey: 99 }].map((piece, index) => ({
      ...piece,
      id: index === 7 ? "" : `p${index}`,
    }));
    const named = { source: listChunk(pieces).content, readOptions: { damaged: true } };
    const { placements, report, summary } = await client.solve({ puzzle: named });
    expect(placements.id).toEqual(["p0", "", "p4", "p2", "p1", "p3", "p8", "p6"]);
    expect(report).toMatchObject({
      emptyCells: { x: [1], y: [1] },
      leftoverPieces: { piece: [5, 9], id: ["p5", "p9"] },
    });
    expect(summary).toMatchObject({ outcome: Outcome.PARTIAL, damage: { emptyCells: 1, leftoverPieces: 2 } });
    expect(batchesOf(await collect(client.reconstruct({ puzzle: named })))[0].id).toEqual(placements.id);
  });

  it("reports on a damaged puzzle in parts, and scores its placements", async () => {
    const cut = { width: 120, height: 110, damage: { lost: 0.02, misread: 0.5 } };
    const damaged = { ...recipe(cut), readOptions: { damaged: true } };
    const events = (await collect(client.reconstruct({ puzzle: damaged })))
      .map(({ event }) => event)
      .filter((event) => event.case !== "progress");
    expect(events.map((event) => event.case)).toEqual(["header", "batch", "report", "report", "summary"]);
    const { damage, placed } = events[4].value;
    expect(events.slice(2, 4).flatMap(({ value }) => value.differingSeams.x)).toHaveLength(damage.differingSeams);

    const { piece, x, y, turns } = events[1].value;
    const answerFile = await bytesOf(client.generate({ recipe: cut, answer: true }));
    const { verdict } = await client.check({
      puzzle: damaged,
      answer: { case: "placements", value: { piece, x, y, turns } },
      answerFile,
    });
    expect(verdict).toMatchObject({ valid: true, damage, score: { right: placed, wrong: 0, truePieces: 12_936 } });
  });

  it("names the option that may help", async () => {
    const [header, ...lines] = EXAMPLE.trimEnd().split("\n");
    const solveText = (...rows) =>
      client.solve({ puzzle: { source: { case: "text", value: [header, ...rows].join("\n") } } });
    await expect(solveText(...lines.slice(1))).rejects.toMatchObject({ message: expect.stringContaining("`damaged`") });
    expect((await solveText(...lines.toReversed())).summary.failure.message).toContain("`any_first_piece`");
  });

  it("gives an image back after cutting, rebuilding and rendering it", async () => {
    const picture = { width: 30, height: 20, greys: Uint8Array.from({ length: 600 }, (_, pixel) => pixel * 7) };
    const cut = { image: encodePng(picture), codes: 500, seed: 3 };
    const file = await bytesOf(client.generate({ recipe: cut }));
    const { header, placements } = await client.solve({ puzzle: { source: { case: "file", value: file } } });
    expect((await client.solve({ puzzle: recipe(cut) })).header).toEqual(header);
    const greys = new Uint8Array(600);
    for (const [at, grey] of placements.grey.entries()) greys[placements.y[at] * 30 + placements.x[at]] = grey;
    for (const format of [PictureFormat.PNG, PictureFormat.PGM]) {
      const rendered = decodePicture(await bytesOf(client.render({ width: 30, height: 20, greys, format })));
      expect([...rendered.greys]).toEqual([...picture.greys]);
    }
  });

  it("checks placements in every form", async () => {
    const csv = Buffer.from("piece,x,y,turns\n0,0,0,0\n7,1,0,0\n");
    const faulty = { valid: false, placed: 1, faults: [{ kind: FaultKind.BORDER, line: 3, index: 1 }] };
    const columns = { case: "placements", value: EXAMPLE_PLACEMENTS };
    const chunk = { content: { case: "chunk", value: dataChunk(FILE) } };
    const parts = inChunks(csv, 5).map((value) => ({ content: { case: "placementsData", value } }));
    expect((await client.check({ puzzle, answer: columns })).verdict.valid).toBe(true);
    expect((await client.check({ puzzle, answer: { case: "placementsFile", value: csv } })).verdict).toMatchObject(
      faulty,
    );
    expect((await client.checkUpload([chunk, { content: columns, last: true }])).verdict.valid).toBe(true);
    expect((await client.checkUpload([chunk, ...parts, LAST])).verdict).toMatchObject(faulty);
    await expect(client.checkUpload([chunk, { content: columns }, chunk, LAST])).rejects.toMatchObject({
      reason: "MIXED_UPLOAD",
    });
    await expect(client.checkUpload([chunk, LAST])).rejects.toMatchObject({ reason: "MISSING_FIELD" });
  });

  it("draws the assembly, given or not, and the loose pieces", async () => {
    const draw = async (request) => (await collect(client.draw({ puzzle, ...request }))).map(({ svg }) => svg).join("");
    expect(await draw({})).toMatch(/^<svg.*9 of 9 pieces.*<\/svg>\n$/s);
    expect(await draw({ placements: EXAMPLE_PLACEMENTS })).toBe(await draw({}));
    expect(await draw({ view: View.LOOSE })).toContain("loose pieces");
  });

  it.each([
    ["MISSING_FIELD", () => collect(client.reconstruct({}))],
    ["MISSING_FIELD", () => collect(client.generate({}))],
    ["MISSING_FIELD", () => client.check({ puzzle })],
    ["UPLOAD_INCOMPLETE", () => collect(client.reconstructUpload([{ chunk: dataChunk(FILE) }]))],
    ["EMPTY_FILE", () => collect(client.reconstructUpload([LAST]))],
    [
      "MIXED_UPLOAD",
      () => collect(client.reconstructUpload([{ chunk: dataChunk(FILE) }, { chunk: listChunk([]) }, LAST])),
    ],
    ["BAD_TIME_LIMIT", () => collect(client.reconstructUpload([{ options: { timeLimitSeconds: -1 } }]))],
    ["BAD_SIZE", () => client.solve({ puzzle: { ...puzzle, readOptions: { width: 3 } } })],
    ["BAD_RECIPE", () => collect(client.generate({ recipe: { width: 2, height: 2, damage: { lost: 10 } } }))],
    [
      "BAD_ENCODING",
      () => client.solve({ puzzle: { source: { case: "file", value: FILE }, readOptions: { encoding: "morse" } } }),
    ],
    [
      "DUPLICATE_ID",
      () => client.solve({ puzzle: { source: listChunk(PIECES.map((piece) => ({ ...piece, id: "a" }))).content } }),
    ],
    ["BAD_ID", () => client.solve({ puzzle: { source: listChunk([{ ...PIECES[0], id: "é".repeat(65) }]).content } })],
    ["BAD_SIZE", () => collect(client.generate({ recipe: {} }))],
    ["BAD_RECIPE", () => collect(client.generate({ recipe: { width: 2, height: 2, image: FILE } }))],
    ["TOO_MANY_CODES", () => collect(client.generate({ recipe: { width: 50, height: 50, wordLength: 5 } }))],
    ["LIMIT_EXCEEDED", () => collect(client.generate({ recipe: { width: 99_999, height: 99_999 } }))],
    ["LIMIT_EXCEEDED", () => collect(client.generate({ recipe: { width: 5000, height: 5000, wordLength: 5000 } }))],
    ["LIMIT_EXCEEDED", () => collect(client.draw({ puzzle: recipe({ width: 101, height: 100 }) }))],
    ["LIMIT_EXCEEDED", () => client.solve({ puzzle: recipe({ width: 513, height: 512 }) })],
    ["LIMIT_EXCEEDED", () => collect(client.draw({ puzzle: recipe({ width: 60, height: 60, wordLength: 513 }) }))],
    ["BAD_PLACEMENT", () => collect(client.draw({ puzzle, placements: { piece: [99], x: [0], y: [0], turns: [0] } }))],
    ["UNKNOWN_VALUE", () => collect(client.draw({ puzzle, view: 7 }))],
    ["BAD_IMAGE", () => collect(client.render({ width: 2, height: 2, greys: new Uint8Array(3) }))],
  ])("refuses bad input with %s (%#)", async (reason, call) => {
    await expect(call()).rejects.toMatchObject({ code: "INVALID_ARGUMENT", reason });
  });
});
