import { Kind } from "@puzzled/api/jobs";
import { PuzzledError } from "@puzzled/runtime";
import { expect, onTestFinished, test, vi } from "vitest";
import { watch } from "./watch.js";

const UNREACHABLE = new PuzzledError("UNAVAILABLE", "UNREACHABLE", "the server is out of reach");

test("job watch tries each of its calls again", async () => {
  const get = vi
    .fn()
    .mockRejectedValueOnce(UNREACHABLE)
    .mockResolvedValue({ job: { kind: Kind.CSP } });
  const download = vi.fn(() => {
    if (download.mock.calls.length === 1) throw UNREACHABLE;
    return [];
  });
  await watch({ get, download }, "id", {});
  expect([get.mock.calls.length, download.mock.calls.length]).toEqual([2, 2]);
});

test("it gives up on a gateway that never answers, and at once on an error that will not pass", async () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  const get = vi.fn(async () => {
    vi.setSystemTime(Date.now() + 11_000);
    throw UNREACHABLE;
  });
  await expect(watch({ get }, "id", {})).rejects.toBe(UNREACHABLE);
  get.mockRejectedValue(new PuzzledError("NOT_FOUND", "JOB_NOT_FOUND", "there is no job"));
  await expect(watch({ get }, "id", {})).rejects.toMatchObject({ code: "NOT_FOUND" });
  expect(get).toHaveBeenCalledTimes(3);
});
