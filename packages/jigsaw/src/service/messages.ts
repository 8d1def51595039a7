// From the engine's results to messages.
import type { MessageInitShape } from "@bufbuild/protobuf";
import * as wire from "@puzzled/api/jigsaw";
import { withFields } from "@puzzled/runtime";
import type { ReconstructionEvent, Summary } from "../engine/assemble/reconstruct.js";
import type { FaultKind, Verdict } from "../engine/check/checker.js";
import type { DamageReport } from "../engine/damaged/report.js";
import type { Placements } from "../engine/puzzle/checked-board.js";

const ENTRIES_PER_REPORT = 2 ** 14;

type Column = Exclude<keyof Placements, "id">;

const OUTCOMES: Record<Summary["outcome"], wire.Outcome> = {
  complete: wire.Outcome.COMPLETE,
  partial: wire.Outcome.PARTIAL,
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
interface EventMessage {
  event: Exclude<MessageInitShape<typeof wire.ReconstructResponseSchema>["event"], undefined>;
}

/**
 * protobuf-es types a repeated number as an array, but only ever indexes it. Passing the typed
 * arrays spares a copy that would take a tenth of a large reconstruction's time.
 */
export function columnsMessage({
  piece,
  x,
  y,
  turns,
  grey,
  id,
}: Placements): Record<Column, number[]> & { id?: string[] } {
  const columns: Record<Column, ArrayLike<number>> = { piece, x, y, turns, grey };
  return { ...(columns as Record<Column, number[]>), id };
}

export function summaryMessage(summary: Summary): MessageInitShape<typeof wire.SummarySchema> {
  const { outcome, placed, uniqueness, failure, damage, elapsedSeconds } = summary;
  return {
    outcome: OUTCOMES[outcome],
    placed,
    failure: failure && { ...failure, message: withFields(failure.message) },
    elapsedSeconds,
    provedUnique: uniqueness === "unique",
    provedAmbiguous: uniqueness === "several",
    damage: damage && {
      emptyCells: damage.emptyCells.length,
      leftoverPieces: damage.leftoverPieces.length,
      differingSeams: damage.differingSeams.length,
    },
    mayBeTurned: damage?.mayBeTurned,
  };
}

/** The entries of each list from number `from` up to `to`. */
export function reportMessage(
  report: DamageReport,
  from = 0,
  to?: number,
): MessageInitShape<typeof wire.DamageReportSchema> {
  const cells = report.emptyCells.slice(from, to);
  const pieces = report.leftoverPieces.slice(from, to);
  const seams = report.differingSeams.slice(from, to);
  return {
    emptyCells: { x: cells.map(({ x }) => x), y: cells.map(({ y }) => y) },
    leftoverPieces: {
      piece: pieces.map(({ piece }) => piece),
      line: pieces.map(({ line = 0 }) => line),
      id: pieces.map(({ id = "" }) => id),
    },
    differingSeams: {
      x: seams.map(({ x }) => x),
      y: seams.map(({ y }) => y),
      direction: seams.map(({ direction }) => direction),
      wrongCharacters: seams.map(({ wrongCharacters }) => wrongCharacters),
    },
  };
}

function* reportParts(report: DamageReport): Generator<EventMessage> {
  const longest = Math.max(1, report.emptyCells.length, report.leftoverPieces.length, report.differingSeams.length);
  for (let from = 0; from < longest; from += ENTRIES_PER_REPORT) {
    yield { event: { case: "report", value: reportMessage(report, from, from + ENTRIES_PER_REPORT) } };
  }
}

export async function* eventMessages(events: AsyncIterable<ReconstructionEvent>): AsyncGenerator<EventMessage> {
  for await (const event of events) {
    if (event.kind === "header") yield { event: { case: "header", value: event } };
    else if (event.kind === "batch") yield { event: { case: "batch", value: { ...event, ...columnsMessage(event) } } };
    else if (event.kind === "progress") yield { event: { case: "progress", value: event } };
    else {
      if (event.damage) yield* reportParts(event.damage);
      yield { event: { case: "summary", value: summaryMessage(event) } };
    }
  }
}

export function verdictMessage(verdict: Verdict): MessageInitShape<typeof wire.VerdictSchema> {
  return { ...verdict, faults: verdict.faults.map((fault) => ({ ...fault, kind: FAULT_KINDS[fault.kind] })) };
}
