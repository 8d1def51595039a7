import { PictureFormat, TourStatus } from "@puzzled/api/knight";
import { collect, startService } from "@puzzled/rpc/testing";
import { afterAll, describe, expect, it } from "vitest";
import { knightService } from "./index.js";

const server = await startService(knightService, { workers: 1 });
const { client } = server;
afterAll(() => server.close());

const corners = { source: "A1", target: "H8" };
const board = (value: object) => ({ graph: { case: "board", value } }) as const;
const sized = (side: number) => board({ width: side, height: side });
const length = (value: bigint) => ({ moves: { case: "length", value } }) as const;
const roads = {
  graph: { case: "edgeList", value: { content: { case: "text", value: "a,b,2.5\nb,c,1\nd\n" }, weighted: true } },
} as const;

describe("over a socket", () => {
  it("answers about the chessboard when no graph is given", async () => {
    expect(await client.getDistance(corners)).toMatchObject({ reachable: true, distance: 6 });
    expect(await client.getPath({ source: "A1", target: "E3" })).toMatchObject({
      moves: 2n,
      route: { names: ["A1", "C2", "E3"], x: [0, 2, 4], y: [0, 1, 2] },
    });
    expect(await client.countShortestPaths(corners)).toMatchObject({ count: "108", distance: 6 });
    expect((await client.countWalks({ ...corners, ...length(28n) })).count).toBe("21450813362014160244");
    expect(await client.getDiameter({})).toMatchObject({ diameter: 6, proved: true });
    expect(await client.findTour({ closed: true, seed: 3 })).toMatchObject({
      status: TourStatus.FOUND,
      closed: true,
      vertexCount: 64n,
      seed: 3,
    });
    expect((await client.getMatrix({ ...board({ width: 2, height: 1, leaper: { a: 0, b: 1 } }), power: 0n })).csv).toBe(
      "1,0\n0,1\n",
    );
  });

  it("gives no path and no tour as results", async () => {
    const apart = { ...roads, source: "a", target: "d" };
    expect(await client.getDistance(apart)).toSatisfy(
      ({ reachable, distance }) => !reachable && distance === undefined,
    );
    expect(await collect(client.streamPath(apart))).toMatchObject([{ reachable: false }]);
    expect(await collect(client.streamShortestPaths(apart))).toEqual([]);
    expect(
      (
        await client.batchGetDistances({
          ...roads,
          pairs: [
            { source: "a", target: "c" },
            { source: "a", target: "d" },
          ],
        })
      ).distances,
    ).toEqual([3.5, -1]);
    expect(await client.getDistanceMap({ ...roads, source: "b" })).toMatchObject({
      names: ["a", "b", "c", "d"],
      distances: [2.5, 0, 1, -1],
    });
    expect(await collect(client.streamTour({ ...sized(5), closed: true }))).toMatchObject([
      { status: TourStatus.IMPOSSIBLE, reason: "COLOR_COUNT" },
    ]);
  });

  it("lists as many shortest paths as are asked for", async () => {
    const routes = async (request: object) =>
      (await collect(client.streamShortestPaths(request))).flatMap((part) => part.routes);
    expect(new Set((await routes(corners)).map(({ names }) => String(names))).size).toBe(108);
    expect(await routes({ ...sized(1000), source: "A1", target: "999,999", maxPaths: 50n })).toHaveLength(50);
  });

  it("names the streaming form of a reply that is too large, which then delivers it", async () => {
    const request = { ...sized(800), source: "A1" };
    await expect(client.getDistanceMap(request)).rejects.toMatchObject({
      reason: "LIMIT_EXCEEDED",
      message: expect.stringContaining("StreamDistanceMap"),
    });
    const parts = await collect(client.streamDistanceMap(request));
    expect([parts.reduce((total, part) => total + part.distances.length, 0), parts.at(-1)?.distances.at(-1)]).toEqual([
      640_000, 534,
    ]);
    await expect(client.findTour(sized(700))).rejects.toMatchObject({ message: expect.stringContaining("StreamTour") });
  });

  it("falls back on names where coordinates pass 32 bits", async () => {
    const [part] = await collect(
      client.streamPath({
        ...board({ infinite: true }),
        source: "5000000000,0",
        target: "5000000002,1",
        omitNames: true,
      }),
    );
    expect(part.route).toMatchObject({ names: ["5000000000,0", "5000000002,1"], x: [] });
  });

  it("draws a caller's route, but only a legal one", async () => {
    const draw = (names: string[]) =>
      client.getPicture({
        board: { width: 3, height: 2 },
        subject: { case: "route", value: { names } },
        format: PictureFormat.TEXT,
      });
    expect((await draw(["A1", "C2"])).content).toBe("2  . . 1\n1  0 . .\n   A B C\n");
    await expect(draw(["A1", "B1"])).rejects.toMatchObject({ reason: "BAD_ROUTE" });
  });

  it.each([
    [{ source: "A1", target: "I9", ...length(2n) }, "SQUARE_OFF_BOARD", "target"],
    [corners, "BAD_NUMBER", "length"],
    [{ ...corners, ...length(2n), modulus: "0" }, "BAD_NUMBER", "modulus"],
    [{ ...corners, ...length(2n), ...board({ width: 0, height: 8 }) }, "BAD_BOARD", "board"],
  ])("names the field at fault", async (request, reason, field) => {
    await expect(client.countWalks(request)).rejects.toMatchObject({
      code: "INVALID_ARGUMENT",
      reason,
      facts: { field },
    });
  });

  it("answers a quick request while its only worker is busy, and frees the worker on a cancellation", async () => {
    const cancel = new AbortController();
    const endless = client
      .streamShortestPaths({ ...sized(1000), source: "A1", target: "999,999" }, { signal: cancel.signal })
      [Symbol.asyncIterator]();
    await endless.next();
    expect((await client.getDistance(corners)).distance).toBe(6);
    cancel.abort();
    await endless.return?.();
    expect((await collect(client.streamShortestPaths(corners))).length).toBe(1);
  });
});
