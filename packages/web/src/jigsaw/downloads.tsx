import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { jigsaw } from "../api/clients.js";
import { breathing } from "../ui/breathe.js";
import { download } from "../ui/download.js";
import { DownloadButtons } from "../ui/download-buttons.js";
import { FailureNotice } from "../ui/panels.js";
import { useJob } from "../ui/use-job.js";
import { drawAssembly } from "./drawing.js";
import type { Run } from "./run.js";

type Maker = (run: Run, signal: AbortSignal) => Promise<File>;

const picture: Maker = async ({ assembly }, signal) => {
  const parts: BlobPart[] = [];
  for await (const { data } of jigsaw.render(assembly.picture(), { signal })) parts.push(data.slice());
  return new File(parts, "picture.png", { type: "image/png" });
};

const contours: Maker = async ({ call, assembly }, signal) =>
  new File([await drawAssembly(call, assembly, signal)], "picture.svg", { type: "image/svg+xml" });

async function csvFile(name: string, text: Iterable<string>, signal: AbortSignal): Promise<File> {
  const parts: Blob[] = [];
  for await (const part of breathing(text, signal)) parts.push(new Blob([part]));
  return new File(parts, name, { type: "text/csv" });
}

const placements: Maker = async ({ call, assembly }, signal) =>
  call.storedPlacements
    ? new File([await call.storedPlacements(signal)], "placements.csv", { type: "text/csv" })
    : csvFile("placements.csv", assembly.csv(), signal);

const report: Maker = ({ assembly }, signal) => csvFile("report.csv", assembly.reportCsv(), signal);

const puzzle: Maker = async ({ call }, signal) => {
  const parts: Blob[] = [];
  for await (const { data } of call.generate?.(signal) ?? []) parts.push(new Blob([data.slice()]));
  return new File(parts, "puzzle.txt", { type: "text/plain" });
};

/** Saves what has been placed, also of a run that was cancelled. */
export function Downloads({ run, ready }: { run: Run | undefined; ready: boolean }): JSX.Element {
  const job = useJob("done");
  // A download, and its failure, belong to one run.
  useLayoutEffect(() => job.reset, [run, job.reset]);
  const makers = {
    Picture: picture,
    ...(run?.outlined ? { Contours: contours } : {}),
    Placements: placements,
    ...(run?.assembly.summary?.damage ? { Report: report } : {}),
    ...(run?.call.generate ? { Puzzle: puzzle } : {}),
  };
  const enabled = run !== undefined && ready && run.assembly.placed > 0 && job.phase !== "running";
  const save = (make: Maker): void => run && job.start(async (signal) => download(await make(run, signal)));
  return (
    <>
      <DownloadButtons makers={makers} enabled={enabled} onChoose={save} />
      <FailureNotice failure={job.failure} />
    </>
  );
}
