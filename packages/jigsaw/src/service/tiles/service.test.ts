import { ImageFormat, TileOutcome } from "@puzzled/api/jigsaw";
import { collect, startService } from "@puzzled/rpc/testing";
import { afterAll, expect, test } from "vitest";
import { decodeImage, encodeImage } from "../../formats/picture/colour.js";
import { photograph } from "../../test-support/photograph.js";
import { jigsawService } from "../index.js";

const { client, close } = await startService(jigsawService);
afterAll(close);

const PHOTO = photograph(160, 96);
const image = await encodeImage(PHOTO, "png");
const valuesOf = (responses, name) =>
  responses.map(({ event, part }) => event ?? part).flatMap((item) => (item.case === name ? [item.value] : []));
const pictureSource = (value) => ({ content: { case: "picture", value } });
const listSource = (tiles) => ({ content: { case: "tileList", value: { tiles } } });
const layout = (value) => ({ form: { case: "placements", value } });

test("a shuffled picture comes back, whether it is sent whole or in parts", async () => {
  const file = Buffer.concat(valuesOf(await collect(client.generateTiles({ image, tileSize: 16 })), "picture"));
  const options = { tileSize: 16, pictureFormat: ImageFormat.WEBP };
  const parts = [file.subarray(0, 99), file.subarray(99)].map((part) => ({ source: pictureSource(part) }));
  for (const call of [
    () => client.rebuildTiles({ source: pictureSource(file), options }),
    () => client.rebuildTilesUpload([{ options }, ...parts, { last: true }]),
  ]) {
    const responses = await collect(call());
    const kinds = responses.map(({ event }) => event.case).filter((kind) => kind !== "progress");
    expect(kinds.join(" ")).toMatch(/^header( draft)+ placements picture summary$/);
    expect(valuesOf(responses, "summary")).toMatchObject([{ outcome: TileOutcome.COMPLETE, placed: 60, width: 10 }]);
    expect(Buffer.from((await decodeImage(valuesOf(responses, "picture")[0])).samples).equals(PHOTO.samples)).toBe(
      true,
    );
  }
});

test("separate tiles keep their ids, in whatever order they are sent", async () => {
  const generated = await collect(client.generateTiles({ image, tileSize: 16, turned: true, separateTiles: true }));
  const source = listSource(valuesOf(generated, "tile").reverse());
  const [placements] = valuesOf(
    await collect(client.rebuildTiles({ source, options: { turned: true } })),
    "placements",
  );
  expect(placements.id[0]).toBe("59.png");
  const request = { answer: layout(valuesOf(generated, "answer")[0]), placements: layout(placements) };
  expect(await client.checkTiles(request)).toMatchObject({ perfect: true, neighbours: 104 });
});

const source = pictureSource(image);
const options = { tileSize: 16 };
test.each([
  ["MISSING_FIELD", [{ last: true }]],
  ["MISSING_FIELD", [{ source, last: true }]],
  ["UPLOAD_INCOMPLETE", [{ source, options }]],
  ["MIXED_UPLOAD", [{ source, options }, { source: listSource([{ image }]) }]],
  ["BAD_SIZE", [{ options: { width: 3 } }]],
  ["UNKNOWN_VALUE", [{ options: { pictureFormat: 9 } }]],
  ["LIMIT_EXCEEDED", [{ source, options: { ...options, width: 5000, height: 5000, pictureFormat: 1 }, last: true }]],
])("a bad upload is %s", (reason, requests) =>
  expect(collect(client.rebuildTilesUpload(requests))).rejects.toMatchObject({ code: "INVALID_ARGUMENT", reason }),
);
