import { useEffect, useState } from "preact/hooks";
import { type Failure, failureOf } from "../api/failure.js";
import { withToken } from "../api/token.js";

const POLL_MS = 1000;

interface Polled<T> {
  value: T | undefined;
  /** Why there is no newer value. */
  failure: Failure | undefined;
  /** Asks again now. */
  refresh(): void;
}

/** Asks every second while `watching`, and at once when `question` changes. It stops if the user declines to give a token. */
export function usePolling<T>(
  watching: boolean,
  question: string,
  ask: (signal: AbortSignal) => Promise<T>,
): Polled<T> {
  const [answer, setAnswer] = useState<{ value?: T; failure?: Failure }>({});
  const [round, setRound] = useState(0);
  useEffect(() => {
    if (!watching) return;
    const controller = new AbortController();
    const { signal } = controller;
    void (async (): Promise<void> => {
      for (let first = true; !signal.aborted; first = false) {
        try {
          if (first || !document.hidden) setAnswer({ value: await withToken(signal, () => ask(signal)) });
        } catch (error) {
          const failure = failureOf(error);
          if (!signal.aborted) setAnswer(({ value }) => ({ value, failure }));
          if (failure.needsToken) return;
        }
        await new Promise((resume) => setTimeout(resume, POLL_MS));
      }
    })();
    return () => controller.abort();
  }, [watching, question, round]);
  return { value: answer.value, failure: answer.failure, refresh: () => setRound((before) => before + 1) };
}
