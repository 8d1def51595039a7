import { fromBinary } from "@bufbuild/protobuf";
import {
  CountSolutionsResponseSchema,
  Ending,
  ExplainConflictResponseSchema,
  SolveResponseSchema,
} from "@puzzled/api/csp";
import { BatchRequestSchema, type BatchResponse, BatchResponseSchema } from "@puzzled/api/gateway";
import { checkFew, contentOf, encode, fieldsOf } from "@puzzled/rpc/server";
import { PuzzledError, STATUS_NAMES } from "@puzzled/runtime";
import { decodeWithoutLists, without } from "../messages.js";
import { type Attempt, type Entry, endedEarly, interrupted } from "./task.js";

const FIELD = BatchResponseSchema.field;
const ANSWERS = BatchResponseSchema.fields.filter(({ oneof }) => oneof);

/** Far more than any gateway takes. It only bounds the time spent on a request that will be refused. */
const MAX_FIELDS = 2 ** 21;

function indexAndStatus(response: Uint8Array): BatchResponse {
  return fromBinary(BatchResponseSchema, without(response, ...ANSWERS));
}

/** Whether the answer is that of a search which its replica's shutdown cut short. */
function wasStopped(response: Uint8Array): boolean {
  return [
    decodeWithoutLists(SolveResponseSchema, contentOf(response, FIELD.cspSolve)).result,
    decodeWithoutLists(CountSolutionsResponseSchema, contentOf(response, FIELD.cspCountSolutions)).tally,
    decodeWithoutLists(ExplainConflictResponseSchema, contentOf(response, FIELD.cspExplainConflict)),
  ].some((outcome) => outcome?.ending === Ending.STOPPED);
}

/** Why an item should be run again, if its replica and not the item was at fault. */
function setback(response: Uint8Array, { status }: BatchResponse, attempt: Attempt): PuzzledError | undefined {
  const { code = 0, reason = "", message = "", retryAfterSeconds = 0 } = status ?? {};
  if (reason === "NO_REPLICA" && !attempt.canWaitFor(status?.metadata.value ?? "")) return undefined;
  if (STATUS_NAMES[code] === "UNAVAILABLE" || retryAfterSeconds > 0)
    return new PuzzledError(STATUS_NAMES[code], reason, message, {
      retryAfterMs: 1000 * retryAfterSeconds || undefined,
    });
  return wasStopped(response) ? interrupted("its replica shut down") : undefined;
}

/** A batch goes on with the items that have no stored result. */
export async function* batchTask(attempt: Attempt): AsyncGenerator<Entry> {
  const answered = new Set<number>();
  for await (const response of attempt.history()) answered.add(indexAndStatus(response).index);

  /** For each item that is sent, its place in the whole batch. */
  const indexes: number[] = [];
  let total = 0;
  function rewrite(request: Uint8Array): Uint8Array {
    const kept: Uint8Array[] = [];
    for (const { number, encoded } of fieldsOf(request)) {
      if (number === BatchRequestSchema.field.items.number) {
        if (answered.has(total++)) continue;
        indexes.push(total - 1);
      }
      checkFew(kept.push(encoded), MAX_FIELDS);
    }
    return answered.size > 0 ? Buffer.concat(kept) : request;
  }

  let failure: PuzzledError | undefined;
  for await (const response of attempt.call(rewrite)) {
    const item = indexAndStatus(response);
    const itsFailure = setback(response, item, attempt);
    failure = itsFailure ?? failure;
    if (itsFailure) continue;
    const index = indexes[item.index];
    answered.add(index);
    const renumbered = Buffer.concat([encode(BatchResponseSchema, { index }), without(response, FIELD.index)]);
    yield { responses: [renumbered], progress: { completed: answered.size, total }, advances: true };
  }
  if (answered.size < total) throw failure ?? endedEarly();
}
