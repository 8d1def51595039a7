import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Command } from "../api/curl.js";
import { download } from "./download.js";
import { Icon } from "./icons.js";

const CONFIRMATION_MS = 1500;

/** The commands that repeat what a view just did. */
export function CommandPanel({ commands }: { commands: readonly Command[] }): JSX.Element {
  const listing = useRef<HTMLPreElement>(null);
  const [confirmation, setConfirmation] = useState<string>();

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(commands.map(({ text }) => text).join("\n"));
      setConfirmation("Copied");
    } catch {
      // Plain HTTP to another machine has no clipboard.
      if (listing.current) getSelection()?.selectAllChildren(listing.current);
      setConfirmation("Selected");
    }
    setTimeout(() => setConfirmation(undefined), CONFIRMATION_MS);
  }

  return (
    <section class="terminal" aria-label="Command">
      <header>
        <h2>The same from a shell</h2>
        {commands
          .flatMap(({ attachment }) => attachment ?? [])
          .map((file) => (
            <button key={file.name} type="button" class="quiet" onClick={() => download(file)}>
              <Icon name="download" />
              {file.name}
            </button>
          ))}
        <button type="button" class="quiet" aria-live="polite" onClick={copy}>
          {confirmation ?? "Copy"}
        </button>
      </header>
      <pre ref={listing}>
        {commands.map(({ text }) => (
          <code key={text}>{`${text}\n`}</code>
        ))}
      </pre>
    </section>
  );
}
