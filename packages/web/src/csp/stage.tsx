import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { withLabels } from "../api/option-labels.js";
import { sentence } from "../ui/format.js";
import { FailureNotice, StatusLine, WAITING } from "../ui/panels.js";
import { useFrames } from "../ui/use-frames.js";
import type { Job } from "../ui/use-job.js";
import { SudokuBoard } from "./boards/squares.js";
import type { Contest } from "./contest.js";
import { Lane } from "./lane.js";
import { Plot } from "./plot.js";

interface Props {
  contest: Contest | undefined;
  /** The call that reads the problem, before there is a contest. */
  reading: { waiting: boolean };
  job: Job;
  slowMotion: boolean;
}

export function Stage({ contest, reading, job, slowMotion }: Props): JSX.Element {
  const [, setMoment] = useState(0);
  const cancelled = job.phase === "cancelled";
  useFrames(job.phase === "running" || contest?.caughtUp === false, (seconds) =>
    contest?.advance(seconds, slowMotion && !cancelled),
  );
  if (!contest || job.failure) {
    return (
      <div class="card stage">
        {reading.waiting && <StatusLine {...WAITING} />}
        {cancelled && <StatusLine tone="plain" title="Cancelled" />}
        <FailureNotice failure={job.failure} />
        <div class="table" />
      </div>
    );
  }
  const { diagram, clash, note, traces } = contest;
  if (clash && diagram.kind === "sudoku") {
    return (
      <div class="card stage alone">
        <StatusLine tone="bad" title="No solution" detail={clash} />
        <div class="table">
          <SudokuBoard cells={diagram.given} {...diagram} />
        </div>
      </div>
    );
  }
  const onSeek = (share: number): void => {
    contest.seek(share);
    setMoment(contest.moment);
  };
  return (
    <div class="card stage">
      {[...traces[0].warnings, ...(note ? [note] : [])].map((warning) => (
        <p key={warning} class="notice warning">
          {sentence(withLabels(warning))}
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
