// Real gateways that share PostgreSQL and a folder.
import { FileKind, JobService, State } from "@puzzled/api/jobs";
import { KnightService } from "@puzzled/api/knight";
import { connect } from "@puzzled/rpc/client";
import { collect } from "@puzzled/rpc/testing";
import { expect, onTestFinished, test, vi } from "vitest";
import { generatePuzzle, scratchFolder, serve } from "../e2e/support.js";
import { hardColoring, queens, uploadOf } from "../support/jobs.js";
import { findPostgres, startPostgres } from "../support/stores.js";
import { needs } from "./support.js";

const folder = scratchFolder();
const eventually = (check) => vi.waitFor(check, { timeout: 100_000, interval: 100 });

test("jobs outlive their gateway and a crash of the database, which spares direct calls", {
  timeout: 400_000,
}, async (context) => {
  const postgres = await startPostgres(needs(context, "PostgreSQL", findPostgres() ?? ""));
  onTestFinished(postgres.close);
  const flags = ["--database-url", await postgres.createDatabase(), "--data-dir", folder, "--job-lease-seconds", "3"];
  async function start() {
    const server = await serve([...flags, "--max-job-attempts", "99"]);
    const connection = connect(server.address);
    onTestFinished(() => server.stop("SIGKILL").then(connection.close));
    return { server, jobs: connection.client(JobService), knight: connection.client(KnightService) };
  }
  const [first, puzzle] = await Promise.all([start(), generatePuzzle(folder, "100x100")]);
  const jigsaw = (await first.jobs.submitUpload(uploadOf(puzzle))).job;
  const { id } = (await first.jobs.submit(hardColoring(1000))).job;
  await eventually(async () => expect((await first.jobs.get({ id })).bestSolution).toBeDefined());
  const before = (await first.jobs.get({ id })).job;
  await first.server.stop("SIGKILL");
  await postgres.crash();

  const { jobs, knight } = await start();
  const refusal = {
    code: "UNAVAILABLE",
    reason: "STORE_UNAVAILABLE",
    message: expect.stringContaining("--database-url"),
  };
  await expect(jobs.submit(queens(8))).rejects.toMatchObject(refusal);
  expect((await knight.getDistance({ source: "A1", target: "H8" })).distance).toBe(6);
  await postgres.start();

  await eventually(async () => expect((await jobs.get({ id })).job.attempts).toBeGreaterThan(before.attempts));
  const { job } = await jobs.cancel({ id });
  expect(job.progress.cost).toBeLessThanOrEqual(before.progress.cost);
  expect(job.runSeconds).toBeGreaterThan(before.runSeconds);
  expect((await collect(jobs.watch(jigsaw))).at(-1).event.value.state).toBe(State.SUCCEEDED);
  const parts = await collect(jobs.download({ id: jigsaw.id, file: FileKind.PLACEMENTS }));
  expect(String(Buffer.concat(parts.map(({ data }) => data))).split("\n")).toHaveLength(100 * 100 + 2);
});
