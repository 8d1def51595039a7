import type { JSX } from "preact";
import { Icon } from "./icons.js";

interface Props<Maker> {
  /** What makes each file, by its button's label. */
  makers: Record<string, Maker>;
  enabled: boolean;
  onChoose(maker: Maker): void;
}

export function DownloadButtons<Maker>({ makers, enabled, onChoose }: Props<Maker>): JSX.Element {
  return (
    <div class="row downloads">
      {Object.entries(makers).map(([name, maker]) => (
        <button
          key={name}
          type="button"
          aria-label={`Download the ${name.toLowerCase()}`}
          aria-disabled={!enabled}
          onClick={() => enabled && onChoose(maker)}
        >
          <Icon name="download" />
          {name}
        </button>
      ))}
    </div>
  );
}
