import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { sentence } from "../ui/format.js";
import { FailureNotice } from "../ui/panels.js";
import { useFrames } from "../ui/use-frames.js";
import type { Job } from "../ui/use-job.js";
import type { Contest } from "./contest.js";
import { Lane } from "./lane.js";
import { Plot } from "./plot.js";

export function Stage({
  contest,
  job,
  slowMotion,
}: {
  contest: Contest | undefined;
  job: Job;
  slowMotion: boolean;
}): JSX.Element {
  const [, setMoment] = useState(0);
  const cancelled = job.phase === "cancelled";
  useFrames(job.phase === "running" || contest?.caughtUp === false, (seconds) =>
    contest?.advance(seconds, slowMotion && !cancelled),
  );
  if (!contest || job.failure) {
    return (
      <div class="card stage">
        <FailureNotice failure={job.failure} />
        <div class="table" />
      </div>
    );
  }
  const onSeek = (share: number): void => {
    contest.seek(share);
    setMoment(contest.moment);
  };
  return (
    <div class="card stage">
      {contest.traces[0].warnings.map((warning) => (
        <p key={warning} class="notice warning">
          {sentence(warning)}
        </p>
      ))}
      <div class="lanes">
        <Lane contest={contest} index={0} cancelled={cancelled} />
        <Lane contest={contest} index={1} cancelled={cancelled} />
      </div>
      <Plot contest={contest} onSeek={onSeek} />
    </div>
  );
}
