import { type DamageReport, type Header, Outcome, type Summary } from "@puzzled/api/jigsaw";
import { withFlags } from "@puzzled/runtime";
import { damageLists, describeDamage } from "./damage.js";

/** `NO_ASSEMBLY` becomes `no-assembly`. A value from a newer server has no name here. */
export function keywordOf(enumName: string | undefined): string {
  return enumName?.toLowerCase().replaceAll("_", "-") ?? "unknown";
}

function uniquenessOf({ provedUnique, provedAmbiguous }: Summary): "unique" | "several" | "unknown" {
  if (provedUnique) return "unique";
  return provedAmbiguous ? "several" : "unknown";
}

const UNIQUENESS_NOTES = {
  unique: "the only assembly",
  several: "one of several assemblies, so the picture may not be the original",
  unknown: "not proved to be the only assembly",
};

/** Whether the exit status is 0. */
export function isAnswer({ outcome, placed }: Summary): boolean {
  return outcome === Outcome.COMPLETE || (outcome === Outcome.PARTIAL && placed > 0);
}

function describeDamaged({ width, height }: Header, { outcome, placed, mayBeTurned }: Summary): string {
  if (placed === 0) {
    return `nothing placed: no group of pieces is sure of its place on a ${width}x${height} board; the size may be wrong, codes may repeat too often, the damage may be too heavy, or two puzzles may be mixed`;
  }
  const turned = mayBeTurned ? "; the picture may be turned, as no first piece shows which way is up" : "";
  return `${keywordOf(Outcome[outcome])}: ${width}x${height}, ${placed} of ${width * height} cells filled${turned}`;
}

export function describeSummary(header: Header, summary: Summary, reports: DamageReport[] = []): string {
  if (summary.damage) {
    return [
      describeDamaged(header, summary),
      ...(summary.placed > 0 ? describeDamage(summary.damage, reports) : []),
    ].join("\n");
  }
  const { width, height } = header;
  const placed = `${summary.placed} of ${width * height} pieces placed`;
  switch (summary.outcome) {
    case Outcome.COMPLETE:
      return `complete: ${width}x${height}, ${UNIQUENESS_NOTES[uniquenessOf(summary)]}`;
    case Outcome.NO_ASSEMBLY:
      return `no assembly: ${withFlags(summary.failure?.message ?? "")}; ${placed}`;
    default:
      return `stopped after ${summary.elapsedSeconds.toFixed(1)} s: ${placed}; --time-limit allows longer`;
  }
}

export function summaryJson({ width, height, seed }: Header, summary: Summary, reports: DamageReport[]): string {
  const { outcome, placed, failure, elapsedSeconds } = summary;
  return JSON.stringify({
    status: keywordOf(Outcome[outcome]),
    width,
    height,
    placed,
    uniqueness: uniquenessOf(summary),
    failure: failure && {
      message: withFlags(failure.message),
      cell: failure.cell && { x: failure.cell.x, y: failure.cell.y },
      suspects: failure.suspects.map(({ piece, line, id }) => ({ piece, line, id: id || undefined })),
    },
    damage: summary.damage && { ...damageLists(reports), mayBeTurned: summary.mayBeTurned },
    seed,
    elapsedSeconds: Number(elapsedSeconds.toFixed(3)),
  });
}
