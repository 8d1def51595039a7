import { type Header, Outcome, type Summary } from "@puzzled/api/jigsaw";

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

export function describeSummary({ width, height }: Header, summary: Summary): string {
  const placed = `${summary.placed} of ${width * height} pieces placed`;
  switch (summary.outcome) {
    case Outcome.COMPLETE:
      return `complete: ${width}x${height}, ${UNIQUENESS_NOTES[uniquenessOf(summary)]}`;
    case Outcome.NO_ASSEMBLY:
      return `no assembly: ${summary.failure?.message}; ${placed}`;
    default:
      return `stopped after ${summary.elapsedSeconds.toFixed(1)} s: ${placed}; --time-limit allows longer`;
  }
}

export function summaryJson({ width, height, seed }: Header, summary: Summary): string {
  const { outcome, placed, failure, elapsedSeconds } = summary;
  return JSON.stringify({
    status: keywordOf(Outcome[outcome]),
    width,
    height,
    placed,
    uniqueness: uniquenessOf(summary),
    failure: failure && {
      message: failure.message,
      cell: failure.cell && { x: failure.cell.x, y: failure.cell.y },
      suspects: failure.suspects.map(({ piece, line }) => ({ piece, line })),
    },
    seed,
    elapsedSeconds: Number(elapsedSeconds.toFixed(3)),
  });
}
