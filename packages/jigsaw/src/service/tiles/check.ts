import type * as wire from "@puzzled/api/jigsaw";
import { checkLimit, InputError } from "@puzzled/runtime";
import { type LayoutToScore, scoreTiles, type TileScore } from "../../engine/tiles/judge/score.js";
import { readTilePlacements } from "../../formats/picture/tile-placements.js";
import { boundsOf, type Context, missingField } from "./messages.js";

/** The columns, and the maps of names and cells. */
const BYTES_PER_PLACEMENT = 500;

function layoutOf(message: wire.TileLayout | undefined, field: string, context: Context): LayoutToScore {
  const form = message?.form;
  if (!form?.case) throw missingField(field, "placements or a file");
  if (form.case === "placements") {
    checkLimit(context.limits, "maxTiles", form.value.piece.length, "the number of placements", { field });
    return form.value;
  }
  try {
    return readTilePlacements(form.value, boundsOf(context));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw Object.assign(error, { message: `in the ${field}, ${error.message}`, facts: { ...error.facts, field } });
  }
}

export function check(request: wire.CheckTilesRequest, context: Context): TileScore {
  const answer = layoutOf(request.answer, "answer", context);
  const layout = layoutOf(request.placements, "placements", context);
  context.reserve(BYTES_PER_PLACEMENT * (answer.piece.length + layout.piece.length));
  return scoreTiles(answer, layout);
}
