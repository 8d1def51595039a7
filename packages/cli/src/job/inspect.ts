import { toJson, toJsonString } from "@bufbuild/protobuf";
import { type Timestamp, timestampDate } from "@bufbuild/protobuf/wkt";
import { GetResponseSchema, type Job, JobSchema, type JobService, Kind, State } from "@puzzled/api/jobs";
import type { Client } from "@puzzled/rpc/service";
import { messageOf, printable } from "@puzzled/runtime";
import { type CommonOptions, note, print, warn } from "../shared/index.js";
import { printTable } from "../shared/table.js";
import { downloadInput } from "./input.js";

type Jobs = Client<typeof JobService>;

const PAGE_SIZE = 200;
const AS_JSON = { alwaysEmitImplicit: true };

function namesOf(values: object): Map<number, string> {
  const named = Object.entries(values).filter(([, value]) => typeof value === "number" && value > 0);
  return new Map(named.map(([name, value]) => [value, name.toLowerCase().replace("_", "")]));
}

export const STATE_NAMES = namesOf(State);
export const KIND_NAMES = namesOf(Kind);

function valueNamed(names: Map<number, string>, name: string | undefined): number | undefined {
  return [...names].find(([, each]) => each === name)?.[0];
}

function timeOf(time: Timestamp | undefined): string {
  return time ? timestampDate(time).toISOString().replace(/\.\d+/, "") : "";
}

function progressOf({ progress }: Job): string {
  if (progress?.cost !== undefined) return `best ${progress.objective ?? progress.cost}`;
  if (progress?.total) return `${progress.completed} of ${progress.total}`;
  return progress?.completed ? `${progress.completed} found` : "";
}

function labelsOf({ labels }: Job): string {
  return Object.entries(labels)
    .map((label) => label.join("="))
    .join(" ");
}

export interface ListOptions extends CommonOptions {
  state?: string;
  kind?: string;
  label?: Record<string, string>;
  limit?: number;
}

export async function list(jobs: Jobs, { state, kind, label, limit = Infinity, json }: ListOptions): Promise<void> {
  const filter = { state: valueNamed(STATE_NAMES, state), kind: valueNamed(KIND_NAMES, kind), labels: label };
  const found: Job[] = [];
  let pageToken = "";
  do {
    const page = await jobs.list({ ...filter, pageToken, pageSize: Math.min(PAGE_SIZE, limit - found.length) });
    found.push(...page.jobs);
    pageToken = page.nextPageToken;
  } while (pageToken && found.length < limit);
  if (json) return print(printable(JSON.stringify({ jobs: found.map((job) => toJson(JobSchema, job, AS_JSON)) })));
  printTable([
    ["ID", "KIND", "STATE", "CREATED", "PROGRESS", "LABELS"],
    ...found.map((job) => [
      job.id,
      KIND_NAMES.get(job.kind) ?? "",
      STATE_NAMES.get(job.state) ?? "",
      timeOf(job.createTime),
      progressOf(job),
      labelsOf(job),
    ]),
  ]);
}

async function solutionText(jobs: Jobs, { id, kind }: Job, values: number[]): Promise<string> {
  if (kind !== Kind.FLAT_ZINC || values.length === 0) return values.join(" ");
  try {
    const [{ request }, { checkpointText }] = await Promise.all([
      downloadInput(jobs, id),
      import("./flatzinc-solution.js"),
    ]);
    return request?.task.case === "flatZinc" ? await checkpointText(request.task.value, values) : "";
  } catch (error) {
    warn(`the best solution cannot be shown: ${messageOf(error)}`);
    return "";
  }
}

export async function show(jobs: Jobs, id: string, { json }: CommonOptions): Promise<void> {
  const response = await jobs.get({ id });
  if (json) return print(printable(toJsonString(GetResponseSchema, response, AS_JSON)));
  const job = response.job as Job;
  const rows = {
    id: job.id,
    kind: KIND_NAMES.get(job.kind),
    state: [STATE_NAMES.get(job.state), job.detail || job.error?.message].filter(Boolean).join(": "),
    progress: progressOf(job),
    bound: job.progress?.bound?.toString(),
    caller: job.caller,
    labels: labelsOf(job),
    priority: job.priority,
    attempts: job.attempts,
    created: timeOf(job.createTime),
    started: timeOf(job.startTime),
    ended: timeOf(job.endTime),
    expires: timeOf(job.expireTime),
    stored: `${job.storedBytes} bytes`,
    "best solution": await solutionText(jobs, job, response.bestSolution?.values ?? []),
  };
  printTable(Object.entries(rows).flatMap(([name, value]) => (value ? [[name, String(value)]] : [])));
}

export async function cancel(jobs: Jobs, id: string): Promise<void> {
  const { job } = await jobs.cancel({ id });
  if (job && job.state !== State.CANCELLED) note(`the job had already ${STATE_NAMES.get(job.state)}`);
}
