import { type Job, JobService, State } from "@puzzled/api/jobs";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { endpoint, jobs } from "../api/clients.js";
import { curlCall } from "../api/curl.js";
import { CommandPanel } from "../ui/command-panel.js";
import { Select } from "../ui/fields.js";
import { Icon } from "../ui/icons.js";
import { FailureNotice } from "../ui/panels.js";
import { useJob } from "../ui/use-job.js";
import { JobDetail } from "./detail.js";
import { usePolling } from "./use-polling.js";
import { KIND_TITLES, labelsOf, moment, progressOf, STANDINGS } from "./words.js";

const PAGE_SIZE = 8;
const STATES = Object.entries(STANDINGS).map(([state, { title }]) => ({ value: Number(state) as State, label: title }));
const SAMPLE = {
  labels: { from: "page" },
  task: { case: "jigsaw", value: { puzzle: { source: { case: "recipe", value: { width: 512, height: 384 } } } } },
} as const;

/** The job that the address `#jobs/ID` names. While another view is shown, it stays as it was. */
function useJobInAddress(): string {
  const [id, setId] = useState("");
  useEffect(() => {
    const follow = (): void => setId((before) => /^#jobs\/?(.*)$/.exec(location.hash)?.[1] ?? before);
    addEventListener("hashchange", follow);
    follow();
    return () => removeEventListener("hashchange", follow);
  }, []);
  return id;
}

function JobRow({ job, isOpen }: { job: Job; isOpen: boolean }): JSX.Element {
  const { tone, title } = STANDINGS[job.state];
  return (
    <li>
      <a href={`#jobs/${job.id}`} aria-current={isOpen || undefined}>
        <strong>{KIND_TITLES[job.kind]}</strong>
        <span class={`badge ${tone}`}>{title}</span>
        <small>
          {[moment(job.createTime), job.done ? "" : progressOf(job), labelsOf(job)].filter(Boolean).join(" · ")}
        </small>
      </a>
    </li>
  );
}

export function JobsView({ visible }: { visible: boolean }): JSX.Element {
  const id = useJobInAddress();
  const [state, setState] = useState(State.UNSPECIFIED);
  /** The tokens of the pages that lead to the one shown. */
  const [trail, setTrail] = useState<string[]>([]);
  const request = { state, pageSize: PAGE_SIZE, pageToken: trail.at(-1) };
  const {
    value: page,
    failure,
    refresh,
  } = usePolling(visible, JSON.stringify(request), (signal) => jobs.list(request, { signal }));
  const submitting = useJob("done");

  function submitSample(): void {
    submitting.start(async (signal) => {
      const { job } = await jobs.submit(SAMPLE, { signal });
      location.hash = `#jobs/${job?.id}`;
      refresh();
    });
  }
  function filter(chosen: State): void {
    setState(chosen);
    setTrail([]);
  }
  const older = page?.nextPageToken;
  return (
    <>
      <div class="sidebar">
        <header>
          <h1>Jobs</h1>
          <p>Work that goes on without you. A job's address shows it to anyone with the same token.</p>
        </header>
        <button type="button" class="primary" onClick={submitSample}>
          <Icon name="play" />
          Submit a sample
        </button>
        <Select label="State" value={state} options={STATES} onChange={filter} />
        <FailureNotice failure={submitting.failure ?? failure}>
          {failure?.needsToken && (
            <button type="button" onClick={refresh}>
              Enter a token
            </button>
          )}
        </FailureNotice>
        {page?.jobs.length === 0 && <p class="hint">There are no jobs here. A command with --detach makes one.</p>}
        <ul class="job-list" aria-label="Your jobs">
          {page?.jobs.map((job) => (
            <JobRow key={job.id} job={job} isOpen={job.id === id} />
          ))}
        </ul>
        {(older || trail.length > 0) && (
          <div class="row">
            <button type="button" aria-disabled={trail.length === 0} onClick={() => setTrail(trail.slice(0, -1))}>
              Newer
            </button>
            <button
              type="button"
              aria-disabled={!older}
              onClick={() => older && !trail.includes(older) && setTrail([...trail, older])}
            >
              Older
            </button>
          </div>
        )}
      </div>
      <div class="job-pane">
        {id ? (
          <JobDetail key={id} id={id} visible={visible} onChange={refresh} />
        ) : (
          <p class="hint">Choose a job to watch it or to replay it.</p>
        )}
      </div>
      <CommandPanel
        commands={[
          id
            ? curlCall(endpoint(), JobService.method.watch, { id })
            : curlCall(endpoint(), JobService.method.list, { state }),
        ]}
      />
    </>
  );
}
