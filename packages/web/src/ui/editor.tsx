import type { JSX } from "preact";
import { useId, useMemo, useRef } from "preact/hooks";

interface Props {
  label: string;
  value: string;
  rows: number;
  onChange(value: string): void;
}

/** A text area with line numbers, since the server's errors name lines. */
export function Editor({ label, value, rows, onChange }: Props): JSX.Element {
  const id = useId();
  const gutter = useRef<HTMLPreElement>(null);
  const count = value.split("\n").length;
  const numbers = useMemo(() => Array.from({ length: count }, (_, at) => at + 1).join("\n"), [count]);
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <div class="editor" style={{ "--digits": Math.max(2, String(count).length) }}>
        <pre ref={gutter} aria-hidden="true">
          {numbers}
        </pre>
        <textarea
          id={id}
          rows={rows}
          wrap="off"
          spellcheck={false}
          autocapitalize="off"
          value={value}
          onInput={(event) => onChange(event.currentTarget.value)}
          onScroll={(event) => gutter.current?.scrollTo(0, event.currentTarget.scrollTop)}
        />
      </div>
    </div>
  );
}
