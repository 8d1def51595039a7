import { type Job, Kind } from "@puzzled/api/jobs";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { jobs } from "../api/clients.js";
import { duration, sentence, whole } from "../ui/format.js";
import { FailureNotice, Figures, StatusLine } from "../ui/panels.js";
import { useJob } from "../ui/use-job.js";
import { JigsawReplay } from "./jigsaw-replay.js";
import { TilesReplay } from "./tiles-replay.js";
import { TranscriptReplay } from "./transcript-replay.js";
import { usePolling } from "./use-polling.js";
import { KIND_TITLES, labelsOf, moment, progressOf, STANDINGS } from "./words.js";

function Replay({ job }: { job: Job }): JSX.Element | null {
  if (job.kind === Kind.JIGSAW) return job.error && !job.progress?.total ? null : <JigsawReplay id={job.id} />;
  if (job.kind === Kind.TILES) return <TilesReplay job={job} />;
  return <TranscriptReplay id={job.id} />;
}

/** One job: how it stands, what can be done to it, and its picture or output. */
export function JobDetail({ id, visible, onChange }: { id: string; visible: boolean; onChange(): void }): JSX.Element {
  const [isDone, setDone] = useState(false);
  const [replays, setReplays] = useState(0);
  const {
    value: job,
    failure,
    refresh,
  } = usePolling(visible && !isDone, id, async (signal) => {
    const { job } = await jobs.get({ id }, { signal });
    setDone(job?.done ?? false);
    return job;
  });
  const action = useJob("done");
  if (!job) return <FailureNotice failure={failure} />;

  const cancel = (): void => action.start((signal) => jobs.cancel({ id }, { signal }).then(refresh).then(onChange));
  function remove(): void {
    if (!confirm("Delete this job, with its input and its results?")) return;
    action.start(async (signal) => {
      await jobs.delete({ id }, { signal });
      location.hash = "#jobs";
      onChange();
    });
  }
  const why = job.detail || job.error?.message;
  return (
    <div class="job-detail">
      <article class="card" aria-label="Job">
        <header>
          <h2>{KIND_TITLES[job.kind]}</h2>
          <code>{job.id}</code>
          <div class="row">
            {(job.kind === Kind.JIGSAW || job.kind === Kind.TILES) && job.done && (
              <button type="button" onClick={() => setReplays(replays + 1)}>
                Replay
              </button>
            )}
            <button type="button" aria-disabled={job.done} onClick={() => job.done || cancel()}>
              Cancel
            </button>
            <button type="button" onClick={remove}>
              Delete
            </button>
          </div>
        </header>
        <StatusLine {...STANDINGS[job.state]} detail={why && sentence(why)} />
        <FailureNotice failure={action.failure ?? failure} />
        <Figures
          figures={{
            Progress: progressOf(job),
            "Run time": job.attempts > 0 ? duration(job.runSeconds) : undefined,
            Attempts: whole(job.attempts),
          }}
        />
        <p class="hint">
          Submitted {moment(job.createTime)}. {job.expireTime && `Kept until ${moment(job.expireTime)}.`}{" "}
          {labelsOf(job)}
        </p>
      </article>
      <Replay key={replays} job={job} />
    </div>
  );
}
