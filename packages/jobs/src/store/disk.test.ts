import { statfs } from "node:fs/promises";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { scratchFolder } from "../test-support/gateway.js";
import { openStore } from "./open.js";

vi.mock("node:fs/promises", async (original) => ({ ...(await original()), statfs: vi.fn() }));

test("a data folder fails its check while it is full, and passes before it is made", async () => {
  const dataDir = scratchFolder();
  const store = await openStore({ dataDir });
  statfs.mockResolvedValue({ blocks: 10_000, bsize: 4096, bavail: 10 });
  await expect(store.check()).rejects.toMatchObject({ reason: "STORE_FULL" });
  await expect((await openStore({ dataDir: join(dataDir, "later") })).check()).resolves.toBeUndefined();
  statfs.mockResolvedValue({ blocks: 10_000, bsize: 4096, bavail: 9000 });
  await expect(store.check()).resolves.toBeUndefined();
});
