import type { JSX, RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { counted } from "../ui/format.js";
import type { Answer } from "./inquiry.js";
import { fileName, isSame, nameOf, type Question, type Square } from "./question.js";
import { Routes } from "./routes.js";
import { SquareButton } from "./square-button.js";

interface Props {
  question: Question;
  answer: Answer | undefined;
  /** `blocking` is true when the user asks for a block, whichever tool is chosen. */
  onSquare(square: Square, blocking: boolean): void;
}

/** Beyond this side, only every fifth rank and file is labelled. */
const MAX_LABELLED_SIDE = 16;
/** Beyond these sides, numbers would be too small to read, or hide a tour's lines. */
const MAX_NUMBERED_SIDE = { path: Infinity, heat: 32, tour: 10 };

function range(length: number): number[] {
  return Array.from({ length }, (_, at) => at);
}

function stepped({ x, y }: Square, key: string, { width, height }: Question): Square | undefined {
  const targets: Partial<Record<string, Square>> = {
    ArrowLeft: { x: Math.max(0, x - 1), y },
    ArrowRight: { x: Math.min(width - 1, x + 1), y },
    ArrowDown: { x, y: Math.max(0, y - 1) },
    ArrowUp: { x, y: Math.min(height - 1, y + 1) },
    Home: { x: 0, y },
    End: { x: width - 1, y },
    PageDown: { x, y: 0 },
    PageUp: { x, y: height - 1 },
  };
  return targets[key];
}

/**
 * The room that an element's parent has, in pixels. Container units would give the same, but a browser tries a container
 * in a grid at several sizes in each layout, and restyles every square each time.
 */
function useRoom(element: RefObject<HTMLElement | null>): { width: number; height: number } {
  const [room, setRoom] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => setRoom(contentRect));
    observer.observe(element.current?.parentElement as HTMLElement);
    return () => observer.disconnect();
  }, [element]);
  return room;
}

/** A button for each square. Only one is a tab stop, and the arrow keys move it. */
export function Chessboard({ question, answer, onSquare }: Props): JSX.Element {
  const { width, height, mode, source } = question;
  const board = useRef<HTMLDivElement>(null);
  const room = useRoom(board);
  const [lastFocus, setFocus] = useState(source);
  const focus = { x: Math.min(lastFocus.x, width - 1), y: Math.min(lastFocus.y, height - 1) };
  const blocked = new Set(question.blocked.map(nameOf));
  const order = new Map(answer?.route?.map((square, at) => [nameOf(square), at]));
  const farthest = Math.max(1, ...(answer?.distances ?? []));
  const side = Math.max(width, height);
  const labelled = (at: number): boolean => side <= MAX_LABELLED_SIDE || at === 0 || at % 5 === 4;

  /** One listener serves all the squares. */
  function onButton<E extends Event>(
    handle: (event: E, square: Square, buttons: HTMLCollection) => void,
  ): (event: E) => void {
    return (event) => {
      const { children } = event.currentTarget as HTMLElement;
      const at = [...children].indexOf((event.target as Element).closest("button") as Element);
      if (at >= 0) handle(event, { x: at % width, y: height - 1 - Math.floor(at / width) }, children);
    };
  }

  function onKeyDown(event: KeyboardEvent, square: Square, buttons: HTMLCollection): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key.toLowerCase() === "b") onSquare(square, true);
    const next = stepped(square, event.key, question);
    if (!next) return;
    event.preventDefault();
    (buttons[(height - 1 - next.y) * width + next.x] as HTMLElement).focus();
  }

  function squareButton(square: Square): JSX.Element {
    const name = nameOf(square);
    const distance = answer?.distances?.[square.y * width + square.x] ?? -1;
    const step = order.get(name);
    const [isStart, isEnd] = [isSame(square, source), mode === "path" && isSame(square, question.target)];
    const number = side > MAX_NUMBERED_SIDE[mode] ? undefined : distance > 0 ? distance : step;
    const looks = {
      marked: isStart || (number !== undefined && mode !== "heat"),
      dark: (square.x + square.y) % 2 === 0,
      blocked: blocked.has(name),
      end: isEnd,
      heated: distance >= 0,
      hot: distance > farthest / 2,
    };
    const notes = [
      isStart && "start",
      isEnd && "end",
      looks.blocked && "blocked",
      step && `move ${step}`,
      distance > 0 && counted(distance, "move"),
    ];
    return (
      <SquareButton
        key={name}
        label={[name, ...notes.filter(Boolean)].join(", ")}
        classes={Object.entries(looks)
          .flatMap(([look, on]) => (on ? look : []))
          .join(" ")}
        heat={looks.heated ? distance / farthest : undefined}
        content={isStart ? "piece" : number}
        isTabStop={isSame(square, focus)}
      />
    );
  }

  const rowsDown = range(height).reverse();
  return (
    <div
      ref={board}
      class={`chessboard ${mode}`}
      style={{
        "--side": `${Math.min(room.width / width, room.height / height)}px`,
        "--columns": width,
        "--rows": height,
      }}
    >
      <fieldset
        aria-label="Board"
        aria-describedby="board-help"
        onFocusIn={onButton((_, square) => setFocus(square))}
        onClick={onButton((event: MouseEvent, square) => onSquare(square, event.shiftKey))}
        onKeyDown={onButton(onKeyDown)}
      >
        {rowsDown.flatMap((y) => range(width).map((x) => squareButton({ x, y })))}
      </fieldset>
      {answer && <Routes question={question} answer={answer} />}
      <div class="ranks" aria-hidden="true">
        {rowsDown.map((y) => (
          <span key={y}>{labelled(y) && y + 1}</span>
        ))}
      </div>
      <div class="files" aria-hidden="true">
        {range(width).map((x) => (
          <span key={x}>{labelled(x) && fileName(x)}</span>
        ))}
      </div>
    </div>
  );
}
