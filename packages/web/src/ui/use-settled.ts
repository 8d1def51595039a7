import { useLayoutEffect, useRef } from "preact/hooks";

const QUIET_MS = 120;

export interface Settled {
  /** Acts at once, in place of any call that is waiting. */
  actNow(): void;
  /** Drops any call that is waiting. */
  forget(): void;
}

/** Calls `act` at the start, and whenever `value` has stopped changing, so that dragging a slider makes one call. */
export function useSettled(value: unknown, act: () => void, quietMs = QUIET_MS): Settled {
  const timer = useRef(0);
  const latest = useRef(act);
  latest.current = act;
  const forget = (): void => clearTimeout(timer.current);
  useLayoutEffect(() => {
    timer.current = window.setTimeout(() => latest.current(), quietMs);
    return () => clearTimeout(timer.current);
  }, [value]);
  function actNow(): void {
    forget();
    latest.current();
  }
  return { actNow, forget };
}
