import { type Timestamp, timestampDate } from "@bufbuild/protobuf/wkt";
import { type Job, Kind, State } from "@puzzled/api/jobs";
import { whole } from "../ui/format.js";
import type { Standing } from "../ui/panels.js";

export const KIND_TITLES: Record<Kind, string> = {
  [Kind.UNSPECIFIED]: "Job",
  [Kind.JIGSAW]: "Jigsaw",
  [Kind.TILES]: "Tiles",
  [Kind.CSP]: "Constraints",
  [Kind.FLAT_ZINC]: "FlatZinc",
  [Kind.RACE]: "Race",
  [Kind.BATCH]: "Batch",
  [Kind.COUNT]: "Count",
  [Kind.LISTING]: "Listing",
  [Kind.EXPLANATION]: "Explanation",
};

export const STANDINGS: Record<State, Standing> = {
  [State.UNSPECIFIED]: { tone: "plain", title: "Any" },
  [State.QUEUED]: { tone: "plain", title: "Queued" },
  [State.RUNNING]: { tone: "busy", title: "Running" },
  [State.SUCCEEDED]: { tone: "good", title: "Succeeded" },
  [State.FAILED]: { tone: "bad", title: "Failed" },
  [State.CANCELLED]: { tone: "plain", title: "Cancelled" },
};

export function moment(time: Timestamp | undefined): string | undefined {
  return time && timestampDate(time).toLocaleString("en", { dateStyle: "medium", timeStyle: "medium", hour12: false });
}

export function progressOf({ progress }: Job): string | undefined {
  if (progress?.cost !== undefined) return `Best ${whole(progress.objective ?? progress.cost)}`;
  if (progress?.total) return `${whole(progress.completed)} of ${whole(progress.total)}`;
  return progress?.completed ? `${whole(progress.completed)} found` : undefined;
}

export function labelsOf({ labels }: Job): string {
  return Object.entries(labels)
    .map((label) => label.join("="))
    .join(" ");
}
