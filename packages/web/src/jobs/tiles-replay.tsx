import { joinBytes } from "@puzzled/api/job-input";
import { type Input, type Job, State } from "@puzzled/api/jobs";
import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { FailureNotice } from "../ui/panels.js";
import { prefersMotion, useFrames } from "../ui/use-frames.js";
import { useJob } from "../ui/use-job.js";
import { eventsOf, inputOf } from "./calls.js";
import { TileLayout } from "./tile-layout.js";
import { TilesResult } from "./tiles-result.js";

const CANVAS_PIXELS = 1024;

/** The job's shuffled picture, or each of its tiles. */
function picturesIn({ request, upload }: Input): Promise<ImageBitmap[]> {
  const contents = [request, ...upload].map((each) =>
    each?.task.case === "tiles" ? each.task.value.source?.content : undefined,
  );
  const sheet = contents.flatMap((content) => (content?.case === "picture" ? [content.value] : []));
  const tiles = contents.flatMap((content) => (content?.case === "tileList" ? content.value.tiles : []));
  const files = sheet.length > 0 ? [joinBytes(sheet)] : tiles.map(({ image }) => image.slice());
  return Promise.all(files.map((file) => createImageBitmap(new Blob([file]))));
}

function draw(canvas: HTMLCanvasElement, layout: TileLayout, pictures: ImageBitmap[]): void {
  const { places, left, top, columns, rows } = layout.shown();
  const { tileSize } = layout;
  const side = Math.max(1, Math.min(tileSize, Math.floor(CANVAS_PIXELS / Math.max(columns, rows))));
  [canvas.width, canvas.height] = [side * columns, side * rows];
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  for (const [tile, { x, y, turns }] of places) {
    const [picture, index] = pictures.length > 1 ? [pictures[tile], 0] : [pictures[0], tile];
    const across = picture.width / tileSize;
    const [cos, sin] = [Math.round(Math.cos((turns * Math.PI) / 2)), Math.round(Math.sin((turns * Math.PI) / 2))];
    context.setTransform(cos, sin, -sin, cos, (x - left + 0.5) * side, (y - top + 0.5) * side);
    const [fromX, fromY] = [(index % across) * tileSize, Math.floor(index / across) * tileSize];
    context.drawImage(picture, fromX, fromY, tileSize, tileSize, -side / 2, -side / 2, side, side);
  }
}

/** A tile job's picture as it grows, live or from its start again, and then the finished picture. */
export function TilesReplay({ job }: { job: Job }): JSX.Element | null {
  const [layout] = useState(() => new TileLayout());
  const [pictures, setPictures] = useState<ImageBitmap[]>();
  const canvas = useRef<HTMLCanvasElement>(null);
  const work = useJob();
  useEffect(() => {
    work.start(async (signal) => {
      let loaded: ImageBitmap[] | undefined;
      for await (const { event } of eventsOf(job.id, signal)) {
        if (event.case !== "tiles") continue;
        // The first event shows that the server could read the input.
        loaded ??= await picturesIn(await inputOf(job.id, signal));
        layout.take(event.value);
        setPictures(loaded);
      }
    });
    return work.cancel;
  }, [job.id]);
  const isMoving = work.phase === "running" || !layout.isSettled;
  useFrames(isMoving, (seconds) => layout.advance(seconds, prefersMotion()));
  useLayoutEffect(() => {
    if (canvas.current && pictures) draw(canvas.current, layout, pictures);
  });
  if (!isMoving && job.state === State.SUCCEEDED) return <TilesResult id={job.id} />;
  if (!pictures && !work.failure) return null;
  return (
    <div class="card stage">
      <FailureNotice failure={work.failure} />
      <canvas ref={canvas} class="rebuilt" role="img" aria-label="The tiles placed so far" />
    </div>
  );
}
