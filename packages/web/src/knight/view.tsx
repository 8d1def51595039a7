import type { JSX } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import type { Command } from "../api/curl.js";
import { CommandPanel } from "../ui/command-panel.js";
import { Checkbox, Choice, NumberField, Select } from "../ui/fields.js";
import { FailureNotice, Figures, Sidebar, type Standing, StatusLine, WAITING } from "../ui/panels.js";
import { useFrames } from "../ui/use-frames.js";
import { type Phase, useJob } from "../ui/use-job.js";
import { useSettled } from "../ui/use-settled.js";
import { Chessboard } from "./chessboard.js";
import { type Answer, Calls, inquiryFor } from "./inquiry.js";
import {
  choose,
  FIRST_QUESTION,
  LEAPERS,
  MAX_SIDE,
  type Mode,
  onBoard,
  type Question,
  toggleBlock,
} from "./question.js";

const MODES: { value: Mode; label: string }[] = [
  { value: "path", label: "Path" },
  { value: "heat", label: "Heat map" },
  { value: "tour", label: "Tour" },
];

const TOOLS = [
  { value: false, label: "Chooses it" },
  { value: true, label: "Blocks it" },
];

const WORKING: Standing = { tone: "busy", title: "Working" };
const WITHOUT_ANSWER: Record<Phase, Standing> = {
  running: WORKING,
  done: WORKING,
  cancelled: { tone: "plain", title: "Cancelled" },
  failed: { tone: "bad", title: "Failed" },
};

/** A component of its own, so that watching the calls does not draw the board again. */
function Status({ answer, phase, calls }: { answer?: Answer; phase: Phase; calls?: Calls }): JSX.Element {
  useFrames(phase === "running", () => {});
  return <StatusLine {...(answer?.standing ?? (calls?.waiting ? WAITING : WITHOUT_ANSWER[phase]))} />;
}

export function KnightView(): JSX.Element {
  const [asked, setAsked] = useState(FIRST_QUESTION);
  const [blocking, setBlocking] = useState(false);
  const [commands, setCommands] = useState<Command[]>([]);
  const [answered, setAnswered] = useState<{ question: Question; answer: Answer }>();
  const calls = useRef<Calls | undefined>(undefined);
  const job = useJob();
  const question = useMemo(() => onBoard(asked), [asked]);
  const { mode, width, height, leaper, walkLength, closed } = question;
  const answer = answered?.question === question ? answered.answer : undefined;
  const change = (changes: Partial<Question>): void => setAsked((before) => ({ ...before, ...changes }));

  const solving = useSettled(
    question,
    () =>
      job.start(async (signal) => {
        const inquiry = inquiryFor(question);
        setAnswered(undefined);
        setCommands(inquiry.commands);
        calls.current = new Calls(signal);
        const answer = await inquiry.answer(calls.current);
        if (!signal.aborted) setAnswered({ question, answer });
      }),
    0,
  );

  return (
    <>
      <Sidebar title="Knight" lead="Exact paths, counts and tours on any board." job={job} onSolve={solving.actNow}>
        <Choice label="Show" look="strip" options={MODES} value={mode} onChange={(mode) => change({ mode })} />
        <Choice label="A click on a square" look="strip" options={TOOLS} value={blocking} onChange={setBlocking} />
        <p id="board-help" class="hint">
          On the board, the arrow keys move, <kbd>Enter</kbd> clicks, and <kbd>B</kbd> or a <kbd>Shift</kbd>-click
          blocks.
        </p>
        <div class="row">
          <NumberField label="Width" min={1} max={MAX_SIDE} value={width} onChange={(width) => change({ width })} />
          <NumberField label="Height" min={1} max={MAX_SIDE} value={height} onChange={(height) => change({ height })} />
        </div>
        <Select label="Piece" options={LEAPERS} value={leaper} onChange={(leaper) => change({ leaper })} />
        {mode === "path" && (
          <NumberField
            label="Moves in a walk"
            min={0}
            max={1000}
            value={walkLength}
            onChange={(walkLength) => change({ walkLength })}
          />
        )}
        {mode === "tour" && (
          <Checkbox label="Return to the start" value={closed} onChange={(closed) => change({ closed })} />
        )}
        <button type="button" aria-disabled={asked.blocked.length === 0} onClick={() => change({ blocked: [] })}>
          Unblock all squares
        </button>
      </Sidebar>
      <div class="card stage">
        <Status answer={answer} phase={job.phase} calls={calls.current} />
        <div class="playfield">
          <div class="table">
            <Chessboard
              question={question}
              answer={answer}
              onSquare={(square, block) =>
                change(block || blocking ? toggleBlock(asked, square) : choose(asked, square))
              }
            />
          </div>
          <aside>
            <FailureNotice failure={job.failure} />
            {answer && <Figures figures={answer.figures} />}
          </aside>
        </div>
      </div>
      <CommandPanel commands={commands} />
    </>
  );
}
