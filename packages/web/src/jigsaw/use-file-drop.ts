import { useEffect, useRef, useState } from "preact/hooks";

/** While `enabled`, takes a file dropped anywhere on the page. Returns whether one is being held over it. */
export function useFileDrop(enabled: boolean, onFile: (file: File) => void): boolean {
  const [hovering, setHovering] = useState(false);
  const latest = useRef(onFile);
  latest.current = onFile;
  useEffect(() => {
    if (!enabled) return;
    function onDrag(event: DragEvent): void {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setHovering(event.type === "dragover");
      const [file] = event.dataTransfer.files;
      if (event.type === "drop" && file) latest.current(file);
    }
    const listening = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      addEventListener(type, onDrag, { signal: listening.signal });
    }
    return () => listening.abort();
  }, [enabled]);
  return hovering;
}
