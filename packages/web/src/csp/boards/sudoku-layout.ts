/** What the text of a sudoku says about its looks. It is the service that reads the text, and judges it. */
export interface SudokuLayout {
  boxWidth: number;
  /** Whether each cell was given. Empty if that is not plain to see. */
  given: boolean[];
}

export function sudokuLayout(text: string, side: number): SudokuLayout {
  const readings = [/[0-9a-z._]/gi, /[0-9a-z]+|[._]/gi].map((cell): string[] => text.match(cell) ?? []);
  const cells = readings.find((reading) => reading.length === side * side) ?? [];

  let boxWidth = Math.ceil(Math.sqrt(side));
  while (side % boxWidth !== 0) boxWidth++;
  const ruledRow = text.split("\n").find((line) => line.includes("|") && /[0-9a-z.]/i.test(line));
  const boxesAcross = ruledRow?.split("|").filter((part) => part.trim()).length ?? 0;
  if (boxesAcross > 1 && side % boxesAcross === 0) boxWidth = side / boxesAcross;

  return { boxWidth, given: cells.map((cell) => !/^[0._]$/.test(cell)) };
}
