import { useMemo, useState } from "preact/hooks";
import { type Failure, failureOf } from "../api/failure.js";
import { withToken } from "../api/token.js";

export type Phase = "running" | "done" | "cancelled" | "failed";

interface JobState {
  phase: Phase;
  failure?: Failure;
}

/** The one piece of work that a view has under way. */
export interface Job extends JobState {
  /** Cancels the work before it. `work` is run afresh if the server wants a token and gets one. */
  start(work: (signal: AbortSignal) => Promise<void>): void;
  /** Drops the job's calls, which frees their workers. */
  cancel(): void;
  /** Cancels the job, and forgets how it ended. */
  reset(): void;
}

export function useJob(initial: Phase = "running"): Job {
  const [state, setState] = useState<JobState>({ phase: initial });
  const actions = useMemo(() => {
    let running: AbortController | undefined;
    function end(controller: AbortController | undefined, outcome: JobState): void {
      if (!controller || controller.signal.aborted) return;
      // When one of a job's calls fails, this ends the others.
      controller.abort();
      setState(outcome);
    }
    return {
      start(work: (signal: AbortSignal) => Promise<void>): void {
        running?.abort();
        const controller = new AbortController();
        running = controller;
        setState({ phase: "running" });
        withToken(controller.signal, () => work(controller.signal)).then(
          () => end(controller, { phase: "done" }),
          (error) => end(controller, { phase: "failed", failure: failureOf(error) }),
        );
      },
      cancel: (): void => end(running, { phase: "cancelled" }),
      reset(): void {
        running?.abort();
        setState({ phase: initial });
      },
    };
  }, []);
  return { ...state, ...actions };
}
