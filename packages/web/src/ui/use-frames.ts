import { useEffect, useRef, useState } from "preact/hooks";

export function prefersMotion(): boolean {
  return !matchMedia("(prefers-reduced-motion: reduce)").matches;
}

/**
 * While `active`, calls `advance` with the seconds since the last frame and then renders the component.
 * Streams write into plain objects at their own pace, and this is how the screen follows them.
 */
export function useFrames(active: boolean, advance: (seconds: number) => void): void {
  const [, setTime] = useState(0);
  const latest = useRef(advance);
  latest.current = advance;
  useEffect(() => {
    if (!active) return;
    let before = performance.now();
    let frame = requestAnimationFrame(function tick(now: number): void {
      latest.current(Math.max(0, now - before) / 1000);
      before = now;
      setTime(now);
      frame = requestAnimationFrame(tick);
    });
    return () => cancelAnimationFrame(frame);
  }, [active]);
}
