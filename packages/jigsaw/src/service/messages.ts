// From the engine's results to messages.
import type { MessageInitShape } from "@bufbuild/protobuf";
import * as wire from "@puzzled/api/jigsaw";
import type { ReconstructionEvent, Summary } from "../engine/assemble/reconstruct.js";
import type { FaultKind, Verdict } from "../engine/check/checker.js";
import type { Placements } from "../engine/puzzle/checked-board.js";

const OUTCOMES: Record<Summary["outcome"], wire.Outcome> = {
  complete: wire.Outcome.COMPLETE,
  "no-assembly": wire.Outcome.NO_ASSEMBLY,
  stopped: wire.Outcome.STOPPED,
};

const FAULT_KINDS: Record<FaultKind, wire.FaultKind> = {
  "out-of-range": wire.FaultKind.OUT_OF_RANGE,
  "piece-reused": wire.FaultKind.PIECE_REUSED,
  "cell-taken": wire.FaultKind.CELL_TAKEN,
  border: wire.FaultKind.BORDER,
  misfit: wire.FaultKind.MISFIT,
  "wrong-grey": wire.FaultKind.WRONG_GREY,
  "first-piece": wire.FaultKind.FIRST_PIECE,
};

/** The event of either response, which are the same on the wire. */
export interface EventMessage {
  event: Exclude<MessageInitShape<typeof wire.ReconstructResponseSchema>["event"], undefined>;
}

/**
 * protobuf-es types a repeated number as an array, but only ever indexes it. Passing the typed
 * arrays spares a copy that would take a tenth of a large reconstruction's time.
 */
export function columnsMessage({ piece, x, y, turns, grey }: Placements): Record<keyof Placements, number[]> {
  const columns: Record<keyof Placements, ArrayLike<number>> = { piece, x, y, turns, grey };
  return columns as Record<keyof Placements, number[]>;
}

export function summaryMessage(summary: Summary): MessageInitShape<typeof wire.SummarySchema> {
  const { outcome, placed, uniqueness, failure, elapsedSeconds } = summary;
  const proofs = { provedUnique: uniqueness === "unique", provedAmbiguous: uniqueness === "several" };
  return { outcome: OUTCOMES[outcome], placed, failure, elapsedSeconds, ...proofs };
}

export function eventMessage(event: ReconstructionEvent): EventMessage {
  switch (event.kind) {
    case "header":
      return { event: { case: "header", value: event } };
    case "batch":
      return { event: { case: "batch", value: { ...event, ...columnsMessage(event) } } };
    case "progress":
      return { event: { case: "progress", value: event } };
    case "summary":
      return { event: { case: "summary", value: summaryMessage(event) } };
  }
}

export function verdictMessage(verdict: Verdict): MessageInitShape<typeof wire.VerdictSchema> {
  return { ...verdict, faults: verdict.faults.map((fault) => ({ ...fault, kind: FAULT_KINDS[fault.kind] })) };
}
