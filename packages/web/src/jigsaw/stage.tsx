import { type DamageCounts, Outcome, type Summary } from "@puzzled/api/jigsaw";
import type { JSX } from "preact";
import { withLabels } from "../api/option-labels.js";
import { compact, counted, duration, sentence, whole } from "../ui/format.js";
import { FailureNotice, Figures, type Standing, StatusLine, WAITING } from "../ui/panels.js";
import { useFrames } from "../ui/use-frames.js";
import type { Job, Phase } from "../ui/use-job.js";
import { Downloads } from "./downloads.js";
import { OutlinePicture } from "./outline-picture.js";
import { PixelPicture } from "./pixel-picture.js";
import type { Run } from "./run.js";

/** A longer strip is stretched, or it would be too thin to see. */
const MAX_ASPECT = 40;

function damagedConclusion({ outcome, placed, mayBeTurned }: Summary, damage: DamageCounts): Standing {
  if (placed === 0) return { tone: "bad", title: "Nothing placed", detail: "No group of pieces is sure of its place." };
  const counts = [
    counted(damage.emptyCells, "empty cell"),
    `${counted(damage.leftoverPieces, "piece")} left over`,
    counted(damage.differingSeams, "differing seam"),
  ];
  const detail = `${counts.join(", ")}.${mayBeTurned ? " The picture may be turned." : ""}`;
  return { tone: "good", title: outcome === Outcome.COMPLETE ? "Complete" : "Rebuilt with gaps", detail };
}

function conclusion(summary: Summary): Standing {
  const { outcome, provedUnique, provedAmbiguous, failure, damage } = summary;
  if (damage) return damagedConclusion(summary, damage);
  if (outcome === Outcome.NO_ASSEMBLY) {
    return { tone: "bad", title: "No assembly", detail: failure && sentence(withLabels(failure.message)) };
  }
  if (outcome !== Outcome.COMPLETE) return { tone: "plain", title: "Stopped", detail: "The time limit came first." };
  const others = provedAmbiguous ? "The pieces also fit another way." : "There may be other assemblies.";
  const detail = `Every side is checked. ${provedUnique ? "No other assembly exists." : others}`;
  return { tone: "good", title: "Complete", detail };
}

function standingOf(run: Run | undefined, phase: Phase): Standing {
  if (phase === "failed") return { tone: "bad", title: "Failed" };
  if (phase === "cancelled")
    return { tone: "plain", title: "Cancelled", detail: "The pieces placed so far are final." };
  if (run?.waiting) return WAITING;
  if (!run?.assembly.pieces) return { tone: "busy", title: "Preparing", detail: "The server is taking in the pieces." };
  const { summary } = run.assembly;
  if (!summary || phase === "running") return { tone: "busy", title: "Solving", detail: "A placed piece never moves." };
  if (run.caughtUp) return conclusion(summary);
  return { tone: "busy", title: "Slow motion", detail: "The stream has ended, and the picture is catching up." };
}

function Picture({ run, moving }: { run: Run; moving: boolean }): JSX.Element {
  const { width, height, summary } = run.assembly;
  const aspect = Math.min(MAX_ASPECT, Math.max(1 / MAX_ASPECT, width / height));
  const label = `The puzzle, ${width} by ${height} pieces`;
  const gap = moving ? undefined : summary?.failure?.cell;
  return (
    <div class="picture fitted" style={{ "--aspect": aspect }}>
      {run.outlined ? (
        <OutlinePicture run={run} label={label} />
      ) : (
        <PixelPicture run={run} label={label} moving={moving} />
      )}
      {gap && (
        <span
          class="gap"
          title={`No piece fits at ${gap.x},${gap.y}`}
          style={{ left: `${(100 * (gap.x + 0.5)) / width}%`, top: `${(100 * (gap.y + 0.5)) / height}%` }}
        />
      )}
    </div>
  );
}

export function Stage({ run, job, slowMotion }: { run: Run | undefined; job: Job; slowMotion: boolean }): JSX.Element {
  const running = job.phase === "running";
  const moving = running || run?.caughtUp === false;
  useFrames(moving, (seconds) => run?.advance(seconds, slowMotion && (running || job.phase === "done")));
  const begun = run?.assembly.pieces ? run : undefined;
  const { placed = 0, pieces = 1, seconds = 0 } = begun?.assembly ?? {};
  return (
    <div class="card stage">
      <StatusLine {...standingOf(run, job.phase)} />
      <FailureNotice failure={job.failure} />
      <div class="table">{begun && <Picture run={begun} moving={moving} />}</div>
      <div class="meter" role="progressbar" aria-label="Pieces placed" aria-valuemax={pieces} aria-valuenow={placed}>
        <span class="received" style={{ scale: `${placed / pieces} 1` }} />
        <span style={{ scale: `${(begun?.shown ?? 0) / pieces} 1` }} />
      </div>
      <footer>
        <Figures
          figures={{
            Placed: begun && `${whole(placed)} of ${whole(pieces)}`,
            "Pieces a second": placed > 0 && seconds > 0 ? compact(placed / seconds) : undefined,
            Time: begun && duration(seconds),
          }}
        />
        <Downloads run={begun} ready={!running} />
      </footer>
    </div>
  );
}
