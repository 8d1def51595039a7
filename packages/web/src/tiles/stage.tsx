import { TileOutcome } from "@puzzled/api/jigsaw";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { download } from "../ui/download.js";
import { DownloadButtons } from "../ui/download-buttons.js";
import { counted, duration, whole } from "../ui/format.js";
import { FailureNotice, Figures, type Standing, StatusLine, WAITING } from "../ui/panels.js";
import { useFrames } from "../ui/use-frames.js";
import type { Job, Phase } from "../ui/use-job.js";
import type { TileBoard } from "./board.js";
import type { TileRun } from "./run.js";

/** Tiles that still lie where the shuffle left them fade, once others have set off. */
const WAITING_OPACITY = 0.25;

function standingOf(run: TileRun, phase: Phase): Standing {
  if (phase === "failed") return { tone: "bad", title: "Failed" };
  if (phase === "cancelled") return { tone: "plain", title: "Cancelled", detail: "What is shown is provisional." };
  if (run.waiting) return WAITING;
  const { summary, view } = run;
  if (!view) return { tone: "busy", title: "Preparing", detail: "The server is taking in the tiles." };
  if (!summary || phase === "running") return { tone: "busy", title: "Solving", detail: "Any tile may still move." };
  if (!view.board.settled) {
    return { tone: "busy", title: "Slow motion", detail: "The stream has ended, and the picture is catching up." };
  }
  if (summary.outcome !== TileOutcome.COMPLETE) {
    return { tone: "plain", title: "Stopped", detail: "The time limit came first." };
  }
  const alike = summary.interchangeable > 0 ? ` ${counted(summary.interchangeable, "tile")} are interchangeable.` : "";
  return { tone: "good", title: "Rebuilt", detail: `The tiles are matched by their pixels alone.${alike}` };
}

function draw(canvas: HTMLCanvasElement, sheet: ImageBitmap, board: TileBoard): void {
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  const side = sheet.width / board.columns;
  context.reset();
  for (const { tile, place, isWaiting } of board.shown()) {
    const home = board.homeOf(tile);
    const angle = (place.turns * Math.PI) / 2;
    // A tile at rest gets an exact quarter turn, so that its pixels stay sharp.
    const exact = Number.isInteger(place.turns) ? Math.round : Number;
    const [cos, sin] = [exact(Math.cos(angle)), exact(Math.sin(angle))];
    context.globalAlpha = isWaiting ? WAITING_OPACITY : 1;
    context.setTransform(cos, sin, -sin, cos, (place.x + 0.5) * side, (place.y + 0.5) * side);
    context.drawImage(sheet, home.x * side, home.y * side, side, side, -side / 2, -side / 2, side, side);
  }
}

function Picture({ sheet, board }: { sheet: ImageBitmap; board: TileBoard }): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    if (canvas.current) draw(canvas.current, sheet, board);
  });
  const label = `The photograph, ${board.columns} by ${board.rows} tiles`;
  return (
    <div class="picture fitted" style={{ "--aspect": sheet.width / sheet.height }}>
      <canvas ref={canvas} role="img" aria-label={label} width={sheet.width} height={sheet.height} />
    </div>
  );
}

function Downloads({ run }: { run: TileRun }): JSX.Element {
  const png = (name: string, parts: Uint8Array[]): File =>
    new File(
      parts.map((part) => part.slice()),
      name,
      { type: "image/png" },
    );
  const makers = {
    Picture: () => png("picture.png", run.pictureParts),
    Placements: () => new File([run.csv()], "placements.csv", { type: "text/csv" }),
    ...(run.puzzle.answer ? { Puzzle: () => png(`shuffled-${run.puzzle.tileSize}px.png`, [run.puzzle.picture]) } : {}),
  };
  return (
    <DownloadButtons makers={makers} enabled={Boolean(run.summary?.placed)} onChoose={(make) => download(make())} />
  );
}

/** Rounded down, so that 100% means all. */
function percent(share: number): string {
  return `${Math.floor(1000 * share) / 10}%`;
}

export function TileStage({ run, job, slowMotion }: { run: TileRun; job: Job; slowMotion: boolean }): JSX.Element {
  const { view, summary, score } = run;
  const running = job.phase === "running";
  useFrames(running || view?.board.settled === false, (seconds) =>
    run.view?.board.advance(seconds, slowMotion && (running || job.phase === "done")),
  );
  const tiles = view ? view.board.columns * view.board.rows : 1;
  const placed = view?.board.placed ?? 0;
  return (
    <div class="card stage">
      <StatusLine {...standingOf(run, job.phase)} />
      <FailureNotice failure={job.failure} />
      <div class="table">{view && <Picture {...view} />}</div>
      <div class="meter" role="progressbar" aria-label="Tiles placed" aria-valuemax={tiles} aria-valuenow={placed}>
        <span style={{ scale: `${placed / tiles} 1` }} />
      </div>
      <footer>
        <Figures
          figures={{
            Placed: view && `${whole(placed)} of ${whole(tiles)}`,
            ...(run.puzzle.answer ? { "Neighbours kept": score && percent(score.score) } : {}),
            Confidence: summary && percent(summary.meanConfidence),
            Time: summary && duration(summary.elapsedSeconds),
          }}
        />
        <Downloads run={run} />
      </footer>
    </div>
  );
}
