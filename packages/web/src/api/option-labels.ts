/** The page's labels, by the name of the API's option that each control sets. */
export const LABELS = {
  size: "Size, if the file has no header",
  any_first_piece: "The first piece may lie anywhere",
  damaged: "Pieces may be lost, stray or misread",
  tile_size: "Tile size in pixels",
  box_width: "Box width",
  symbols: "Symbols",
  colors: "Colours",
  seed: "Seed",
  time_limit_seconds: "Time limit (s)",
} as const;

/** Users' text stands in double quotes, and is matched first so that it is left as it is. */
const QUOTED_TEXT_OR_OPTION = /"(?:[^"\\]|\\.)*"|`([a-z][\w.]*)(?:=([^`]*))?`/g;

/** A message of the server's with its options, such as "`box_width=7`", under the labels that they have here. */
export function withLabels(message: string): string {
  return message.replace(QUOTED_TEXT_OR_OPTION, (match, name?: string, value?: string) => {
    if (name === undefined) return match;
    const field = name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);
    const label = Object.hasOwn(LABELS, field) ? `“${LABELS[field as keyof typeof LABELS]}”` : `the API's ${field}`;
    return value === undefined ? label : `${label} as ${value}`;
  });
}
