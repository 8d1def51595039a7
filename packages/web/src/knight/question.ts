/** What the user is asking about the board, and how a click changes it. */

/** From zero at the bottom left. */
export interface Square {
  x: number;
  y: number;
}

export type Mode = "path" | "heat" | "tour";

export interface Question {
  mode: Mode;
  width: number;
  height: number;
  leaper: { a: number; b: number };
  source: Square;
  /** Absent between the two clicks that choose a path. */
  target: Square | undefined;
  blocked: readonly Square[];
  walkLength: number;
  closed: boolean;
}

export const MAX_SIDE = 50;

export const LEAPERS = [
  { value: { a: 1, b: 2 }, label: "Knight (1, 2)" },
  { value: { a: 1, b: 3 }, label: "Camel (1, 3)" },
  { value: { a: 2, b: 3 }, label: "Zebra (2, 3)" },
  { value: { a: 1, b: 4 }, label: "Giraffe (1, 4)" },
];

export const FIRST_QUESTION: Question = {
  mode: "path",
  width: 8,
  height: 8,
  leaper: LEAPERS[0].value,
  source: { x: 0, y: 0 },
  target: { x: 7, y: 7 },
  blocked: [],
  walkLength: 20,
  closed: true,
};

/** A to Z, then AA. */
export function fileName(x: number): string {
  return (x < 26 ? "" : fileName(Math.floor(x / 26) - 1)) + String.fromCharCode(65 + (x % 26));
}

export function nameOf({ x, y }: Square): string {
  return `${fileName(x)}${y + 1}`;
}

export function isSame(a: Square, b: Square | undefined): boolean {
  return a.x === b?.x && a.y === b.y;
}

/** The question as it stands on its board. The original keeps what lies beyond, for when the board grows again. */
export function onBoard(question: Question): Question {
  const { width, height, source, target, blocked } = question;
  const nearest = ({ x, y }: Square): Square => ({ x: Math.min(x, width - 1), y: Math.min(y, height - 1) });
  return {
    ...question,
    source: nearest(source),
    target: target && nearest(target),
    blocked: blocked.filter(({ x, y }) => x < width && y < height),
  };
}

/** For a path, clicks choose the start and the end in turn. Otherwise each moves the start. */
export function choose({ mode, target }: Question, square: Square): Partial<Question> {
  if (mode !== "path") return { source: square };
  return target ? { source: square, target: undefined } : { target: square };
}

export function toggleBlock({ blocked }: Question, square: Square): Partial<Question> {
  const others = blocked.filter((each) => !isSame(each, square));
  return { blocked: others.length < blocked.length ? others : [...blocked, square] };
}
