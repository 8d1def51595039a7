import { Component, type JSX } from "preact";
import { Icon } from "../ui/icons.js";

interface Props {
  label: string;
  classes: string;
  /** From 0 to 1, on a heat map. */
  heat: number | undefined;
  /** The number on the square, or the piece. */
  content: number | "piece" | undefined;
  isTabStop: boolean;
}

/** One square. It is drawn again only when it changes, since a board has up to 2,500 and a click changes a few. */
export class SquareButton extends Component<Props> {
  override shouldComponentUpdate(next: Props): boolean {
    return (Object.keys(next) as (keyof Props)[]).some((key) => next[key] !== this.props[key]);
  }

  override render({ label, classes, heat, content, isTabStop }: Props): JSX.Element {
    return (
      <button
        type="button"
        class={classes}
        style={heat === undefined ? undefined : { "--heat": heat }}
        aria-label={label}
        tabIndex={isTabStop ? 0 : -1}
      >
        {content === "piece" ? (
          <span class="piece">
            <Icon name="knight" />
          </span>
        ) : (
          content !== undefined && <span class="number">{content}</span>
        )}
      </button>
    );
  }
}
