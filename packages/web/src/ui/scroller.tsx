import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** Scrolls what does not fit, and says so: many browsers hide scroll bars, and a table that is cut then looks whole. */
export function Scroller({ children }: { children: ComponentChildren }): JSX.Element {
  const frame = useRef<HTMLDivElement>(null);
  const [isCut, setCut] = useState(false);
  useLayoutEffect(() => {
    const element = frame.current as HTMLDivElement;
    const observer = new ResizeObserver(() =>
      setCut(element.scrollWidth > element.clientWidth + 1 || element.scrollHeight > element.clientHeight + 1),
    );
    for (const each of [element, ...element.children]) observer.observe(each);
    return () => observer.disconnect();
  }, []);
  return (
    <div class={isCut ? "scroller cut" : "scroller"}>
      <div ref={frame}>{children}</div>
      {isCut && <p class="hint">Scroll to see the rest.</p>}
    </div>
  );
}
