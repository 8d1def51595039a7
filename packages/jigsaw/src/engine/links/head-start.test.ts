import { createHash } from "node:crypto";
import { describe, expect, it } from "vitest";
import { readPuzzle } from "../../formats/read-puzzle.js";
import { solve } from "../assemble/solve.js";
import { generatePuzzle } from "../generate/index.js";
import { LinkHeadStart } from "./links.js";

const made = generatePuzzle({ picture: { width: 1001, height: 803 }, wordLength: 20 });
const file = Buffer.concat(Array.from(made.chunks(), (chunk) => Buffer.from(chunk)));

async function digestOf(text, threads, damaged = false) {
  const observer = threads > 1 ? new LinkHeadStart(threads) : undefined;
  try {
    const { header, placements, summary } = await solve(await readPuzzle(text, { observer, damaged }), { threads });
    const hash = createHash("sha256");
    for (const column of ["piece", "x", "y", "turns", "grey"]) hash.update(placements[column]);
    return [summary.outcome, header.token, hash.digest("hex")];
  } finally {
    observer?.release();
  }
}

describe("a head start on the links, and a scout", { timeout: 120_000 }, () => {
  it("leave the stream as it is on one thread", async () => {
    const alone = await digestOf(file, 1);
    expect(alone[0]).toBe("complete");
    expect(await digestOf(file, 2)).toEqual(alone);
  });

  it("do so too where some seams share a code, and the scout loses its way", async () => {
    const text = Buffer.from(file);
    const shared = Buffer.from("++--==+-+-=+=-++=--+");
    for (let seam = 1; seam <= 20; seam++) {
      const at = file.indexOf("\n", seam * 3_000_000) + 1;
      const word = file.subarray(at, at + shared.length);
      shared.copy(text, at);
      Buffer.from(shared)
        .reverse()
        .copy(text, file.indexOf(Buffer.from(word).reverse()));
    }
    const alone = await digestOf(text, 1);
    expect(alone[0]).toBe("complete");
    expect(await digestOf(text, 2)).toEqual(alone);
  });

  it("do so for a damaged puzzle, even if strays make its words move", async () => {
    const flat = `${"=".repeat(20)} `.repeat(4);
    const crowded = Buffer.concat([file, Buffer.from(`${flat}7\n`.repeat(210_000))]);
    const alone = await digestOf(file, 1, true);
    expect(alone[0]).toBe("complete");
    expect(await digestOf(file, 2, true)).toEqual(alone);
    expect((await digestOf(crowded, 2, true))[2]).toBe(alone[2]);
  });

  it("end when the file turns out to be cut short", async () => {
    const half = file.subarray(0, file.indexOf("\n", file.length / 2) + 1);
    await expect(digestOf(half, 2)).rejects.toMatchObject({ reason: "WRONG_PIECE_COUNT" });
  });
});
