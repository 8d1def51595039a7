import type { DescField, DescMessage, DescMethod } from "@bufbuild/protobuf";
import { CspService } from "@puzzled/api/csp";
import { GatewayService } from "@puzzled/api/gateway";
import { JigsawService } from "@puzzled/api/jigsaw";
import { Kind } from "@puzzled/api/jobs";

export interface KindInfo {
  /** Its name in logs, metrics and messages. */
  name: string;
  /** Its field in the messages that carry a task, an event or a result. */
  field: string;
  method: DescMethod;
  /** The call to make if the job came by SubmitUpload. */
  uploadMethod?: DescMethod;
}

const jigsaw = JigsawService.method;

export const KINDS: ReadonlyMap<Kind, KindInfo> = new Map([
  [
    Kind.JIGSAW,
    { name: "jigsaw", field: "jigsaw", method: jigsaw.reconstruct, uploadMethod: jigsaw.reconstructUpload },
  ],
  [Kind.TILES, { name: "tiles", field: "tiles", method: jigsaw.rebuildTiles, uploadMethod: jigsaw.rebuildTilesUpload }],
  [Kind.CSP, { name: "csp", field: "csp", method: CspService.method.solveStream }],
  [Kind.FLAT_ZINC, { name: "flat_zinc", field: "flatZinc", method: CspService.method.solveFlatZinc }],
  [Kind.RACE, { name: "race", field: "race", method: GatewayService.method.raceStream }],
  [Kind.BATCH, { name: "batch", field: "batch", method: GatewayService.method.batch }],
  [Kind.COUNT, { name: "count", field: "count", method: CspService.method.countSolutions }],
  [Kind.LISTING, { name: "listing", field: "listing", method: CspService.method.listSolutions }],
  [Kind.EXPLANATION, { name: "explanation", field: "explanation", method: CspService.method.explainConflict }],
]);

export function infoOf(kind: Kind): KindInfo {
  return KINDS.get(kind) as KindInfo;
}

/** The field of `schema` that holds a job of this kind's task, event or result. */
export function fieldFor(schema: DescMessage, kind: Kind): DescField {
  return schema.field[infoOf(kind).field];
}
