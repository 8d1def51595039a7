// `format-1` holds two stores as a killed server left them. Each has a finished jigsaw and an
// optimisation that was running. They stand for users' data, so they are never made again.
import { cpSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { fromBinary } from "@bufbuild/protobuf";
import { FileKind, InputSchema, Kind, State } from "@puzzled/api/jobs";
import { collect } from "@puzzled/rpc/testing";
import { expect, onTestFinished } from "vitest";
import { openStore } from "../index.js";
import { event, outline, scratchFolder, startGateway, watched } from "./gateway.js";

export function copyOfFormat1(name) {
  const folder = scratchFolder();
  cpSync(fileURLToPath(new URL(`format-1/${name}`, import.meta.url)), folder, { recursive: true });
  return folder;
}

export async function expectFormat1ToOpen(settings) {
  const store = await openStore(settings);
  onTestFinished(() => store.records.close());
  const solveStream = ({ options }) => [event("result", { status: 1, values: options.start })];
  const client = (await startGateway(store, { solveStream })).as("anonymous");

  const { jobs } = await client.list({ labels: { team: "print" }, state: State.SUCCEEDED });
  expect(jobs).toMatchObject([
    { kind: Kind.JIGSAW, priority: 3, idempotencyKey: "first", progress: { completed: 6, total: 6 } },
  ]);
  const [{ id }] = jobs;
  const download = async (file) =>
    Buffer.concat((await collect(client.download({ id, file }))).map(({ data }) => data));
  expect(outline((await watched(client, id)).responses)).toEqual(["header", 0, "summary"]);
  expect(String(await download(FileKind.PLACEMENTS))).toMatch(/^piece,x,y,turns,grey\n0,0,0,\d,\d+\n(.*\n){5}$/);
  const { upload } = fromBinary(InputSchema, await download(FileKind.INPUT));
  expect(await client.submitUpload(upload)).toMatchObject({ existed: true, job: { id } });

  const [search] = (await client.list({ kind: Kind.CSP })).jobs;
  expect((await watched(client, search.id)).states).toEqual(["QUEUED", "RUNNING", "QUEUED", "RUNNING", "SUCCEEDED"]);
  expect((await client.get({ id: search.id })).result.value.values).toHaveLength(130);
}
