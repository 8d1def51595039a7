import type { GetStatusResponse, ServiceStatus } from "@puzzled/api/gateway";
import { useEffect, useState } from "preact/hooks";
import { gateway } from "../api/clients.js";
import { type Failure, failureOf } from "../api/failure.js";
import { withToken } from "../api/token.js";

export const HISTORY_LENGTH = 40;
const POLL_MS = 1000;
const TIMEOUT_MS = 10_000;

interface StatusHistory {
  /** The latest answers, oldest first. */
  history: ServiceStatus[][];
  /** Why there is no newer one. */
  failure: Failure | undefined;
  /** Starts again after the user declined to give a token, and so asks for one. */
  retry(): void;
}

/** Asks every second while `watching`, until the server wants a token and gets none. */
export function useStatusHistory(watching: boolean): StatusHistory {
  const [history, setHistory] = useState<ServiceStatus[][]>([]);
  const [failure, setFailure] = useState<Failure>();
  const [attempt, setAttempt] = useState(0);
  useEffect(() => {
    if (!watching) return;
    const controller = new AbortController();
    const { signal } = controller;
    const ask = (): Promise<GetStatusResponse> => gateway.getStatus({}, { signal, timeoutMs: TIMEOUT_MS });
    void (async (): Promise<void> => {
      for (let first = true; !signal.aborted; first = false) {
        try {
          if (first || !document.hidden) {
            const { services } = await withToken(signal, ask);
            setHistory((before) => [...before, services].slice(-HISTORY_LENGTH));
            setFailure(undefined);
          }
        } catch (error) {
          const failed = failureOf(error);
          if (!signal.aborted) setFailure(failed);
          if (failed.needsToken) return;
        }
        await new Promise((resume) => setTimeout(resume, POLL_MS));
      }
    })();
    return () => controller.abort();
  }, [watching, attempt]);
  return { history, failure, retry: () => setAttempt(attempt + 1) };
}
