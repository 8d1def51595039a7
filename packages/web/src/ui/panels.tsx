/** The parts that the views have in common. */
import type { ComponentChildren, JSX } from "preact";
import { useRef } from "preact/hooks";
import type { Failure } from "../api/failure.js";
import { Icon } from "./icons.js";
import type { Job } from "./use-job.js";

const NARROW = "(width < 900px)";
/** In characters. A longer figure is set small. */
const MAX_LARGE_FIGURE = 24;

export type Tone = "busy" | "good" | "bad" | "plain";

/** How some work stands, in a word or two. */
export interface Standing {
  tone: Tone;
  title: string;
  detail?: string;
}

export const WAITING: Standing = {
  tone: "busy",
  title: "Waiting",
  detail: "Every worker is busy. This call is in the queue.",
};

interface SidebarProps {
  title: string;
  lead: string;
  job: Job;
  onSolve(): void;
  children: ComponentChildren;
}

export function Sidebar({ title, lead, job, onSolve, children }: SidebarProps): JSX.Element {
  const actions = useRef<HTMLDivElement>(null);
  function onSubmit(event: Event): void {
    event.preventDefault();
    onSolve();
    // On a narrow screen the board lies below the buttons.
    if (matchMedia(NARROW).matches) actions.current?.scrollIntoView();
  }
  // The buttons stick to the bottom of the window, where the browser does not count them as hiding a control.
  function onFocusIn({ target }: FocusEvent): void {
    if (target instanceof Element && target.matches(":focus-visible"))
      target.closest(".field, .checkbox, .dropzone, .sidebar > button")?.scrollIntoView({ block: "nearest" });
  }
  return (
    <form class="sidebar" onSubmit={onSubmit} onFocusIn={onFocusIn}>
      <header>
        <h1>{title}</h1>
        <p>{lead}</p>
      </header>
      {children}
      <div ref={actions} class="row actions">
        <button type="submit" class="primary">
          <Icon name="play" />
          Solve
        </button>
        {/* A disabled button would drop the keyboard's focus when the work ends. */}
        <button type="button" aria-disabled={job.phase !== "running"} onClick={job.cancel}>
          Cancel
        </button>
      </div>
    </form>
  );
}

export function StatusLine({ tone, title, detail }: Standing): JSX.Element {
  return (
    <p class="status" role="status">
      <span class={`badge ${tone}`}>{title}</span> {detail && <span>{detail}</span>}
    </p>
  );
}

export function FailureNotice({
  failure,
  children,
}: {
  failure: Failure | undefined;
  children?: ComponentChildren;
}): JSX.Element | null {
  if (!failure) return null;
  return (
    <div class="notice" role="alert">
      <p>{failure.message}</p>
      {failure.label && <code>{failure.label}</code>}
      {children}
    </div>
  );
}

/** Named figures. One that is not known yet shows as a dash. */
export function Figures({ figures }: { figures: Record<string, string | undefined> }): JSX.Element {
  return (
    <dl class="figures">
      {Object.entries(figures).map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd class={value && value.length > MAX_LARGE_FIGURE ? "long" : undefined}>{value ?? "–"}</dd>
        </div>
      ))}
    </dl>
  );
}
