import { useLayoutEffect, useRef } from "preact/hooks";

const QUIET_MS = 120;

/**
 * Calls `act` once `value` has stopped changing, so that dragging a slider makes one call. Returns a function
 * that acts at once, in place of any call that is waiting.
 */
export function useSettled<T>(value: T, act: (value: T) => void): () => void {
  const timer = useRef(0);
  const actNow = useRef(() => {});
  actNow.current = (): void => {
    clearTimeout(timer.current);
    act(value);
  };
  useLayoutEffect(() => {
    timer.current = window.setTimeout(() => actNow.current(), QUIET_MS);
    return () => clearTimeout(timer.current);
  }, [value]);
  return () => actNow.current();
}
