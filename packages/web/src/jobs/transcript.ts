import {
  type ExplainConflictResponse,
  type Result,
  Status,
  type Tally,
  type VariableLayout,
  type Verdict,
} from "@puzzled/api/csp";
import type { WatchResponse } from "@puzzled/api/jobs";
import { whole } from "../ui/format.js";

/** Only the end of a long output is kept. */
const MAX_CHARACTERS = 20_000;

const CONCLUSIONS: Partial<Record<Status, string>> = {
  [Status.FOUND]: "A solution was found.",
  [Status.OPTIMAL]: "The solution is proved optimal.",
  [Status.IMPOSSIBLE]: "It is proved that there is no solution.",
  [Status.NOT_FOUND]: "No solution was found. This is the nearest miss.",
};

function counted({ count, exact }: Tally): string {
  return `The number of solutions is ${exact ? "" : "at least "}${whole(BigInt(count))}.\n`;
}

function explained({ status, constraints }: ExplainConflictResponse): string {
  if (status === Status.NOT_FOUND) return "Neither a solution nor a conflict was found.\n";
  const conflict = constraints.length > 0 ? ["These constraints conflict:", ...constraints] : [];
  return `${[CONCLUSIONS[status], ...conflict].join("\n")}\n`;
}

/** What the events of any job but a jigsaw have said so far. */
export class Transcript {
  variables: VariableLayout[] = [];
  /** The latest assignment. */
  values = new Int32Array(0);
  text = "";
  private chunks: number[][] = [];

  take({ event }: WatchResponse): void {
    if (event.case === "batch") this.print(`Item ${event.value.index}: ${event.value.status?.message || "answered"}\n`);
    if (event.case === "flatZinc" && event.value.event.case === "output") this.print(event.value.event.value);
    if (event.case === "count" && event.value.tally) this.print(counted(event.value.tally));
    if (event.case === "explanation") this.print(explained(event.value));
    if (event.case !== "csp" && event.case !== "race" && event.case !== "listing") return;
    const part = event.value.event;
    if (part.case === "header" || part.case === "race") this.variables = this.variables.concat(part.value.variables);
    if (part.case === "chunk") this.chunks.push(part.value.values);
    if (part.case === "solution" && event.case === "listing") this.assign(part.value.values);
    else if (part.case === "solution") this.improve(part.value.values, part.value.verdict);
    if (part.case === "tally") this.print(counted(part.value));
    if (part.case === "result") this.conclude(part.value);
    if (part.case === "race" && part.value.result) this.conclude(part.value.result);
  }

  private improve(values: number[], verdict: Verdict | undefined): void {
    this.assign(values);
    this.print(`Found a solution of ${whole(verdict?.objective ?? verdict?.cost ?? 0)}.\n`);
  }

  private conclude({ values, status }: Result): void {
    this.assign(values);
    this.print(`${CONCLUSIONS[status] ?? ""}\n`);
  }

  private assign(last: number[]): void {
    this.values = Int32Array.from([...this.chunks.splice(0), last].flat());
  }

  private print(text: string): void {
    this.text = (this.text + text).slice(-MAX_CHARACTERS);
  }
}
