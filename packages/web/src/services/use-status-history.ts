import type { GetStatusResponse, ServiceStatus } from "@puzzled/api/gateway";
import { useEffect, useState } from "preact/hooks";
import { gateway } from "../api/clients.js";
import { type Failure, failureOf } from "../api/failure.js";
import { withToken } from "../api/token.js";

export const HISTORY_LENGTH = 40;
const POLL_MS = 1000;
const TIMEOUT_MS = 10_000;

/** The latest answers, oldest first, and why there is no newer one. Asks only while `watching`. */
export function useStatusHistory(watching: boolean): { history: ServiceStatus[][]; failure: Failure | undefined } {
  const [history, setHistory] = useState<ServiceStatus[][]>([]);
  const [failure, setFailure] = useState<Failure>();
  useEffect(() => {
    if (!watching) return;
    const controller = new AbortController();
    const { signal } = controller;
    const ask = (): Promise<GetStatusResponse> => gateway.getStatus({}, { signal, timeoutMs: TIMEOUT_MS });
    void (async (): Promise<void> => {
      // Someone who declines to give a token is not asked again every second.
      for (let first = true; !signal.aborted; first = false) {
        try {
          if (first || !document.hidden) {
            const { services } = await (first ? withToken(signal, ask) : ask());
            setHistory((before) => [...before, services].slice(-HISTORY_LENGTH));
            setFailure(undefined);
          }
        } catch (error) {
          if (!signal.aborted) setFailure(failureOf(error));
        }
        await new Promise((resume) => setTimeout(resume, POLL_MS));
      }
    })();
    return () => controller.abort();
  }, [watching]);
  return { history, failure };
}
