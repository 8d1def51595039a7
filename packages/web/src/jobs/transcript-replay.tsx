import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { VariablesBoard } from "../csp/boards/variables.js";
import { breathing } from "../ui/breathe.js";
import { FailureNotice } from "../ui/panels.js";
import { useJob } from "../ui/use-job.js";
import { eventsOf } from "./calls.js";
import { Transcript } from "./transcript.js";

/** A search's best assignment, and what a job has printed. */
export function TranscriptReplay({ id }: { id: string }): JSX.Element | null {
  const [{ variables, values, text }, show] = useState<Pick<Transcript, "variables" | "values" | "text">>(
    () => new Transcript(),
  );
  const work = useJob();
  useEffect(() => {
    work.start(async (signal) => {
      const transcript = new Transcript();
      for await (const event of breathing(eventsOf(id, signal), signal)) {
        transcript.take(event);
        show({ ...transcript });
      }
    });
    return work.cancel;
  }, [id]);
  if (!text && !work.failure) return null;
  return (
    <div class="card stage">
      <FailureNotice failure={work.failure} />
      {values.length > 0 && variables.length > 0 && (
        <div class="table">
          <VariablesBoard values={values} variables={variables} />
        </div>
      )}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
      <div class="transcript" role="log" aria-label="Output" tabIndex={0}>
        <pre>{text}</pre>
      </div>
    </div>
  );
}
