// An engine's message names an option in a neutral form, and each front end spells it in its own way.

/**
 * An option in a message, by its name in the library: `option("decimalMark", ",")` gives "`decimalMark=,`". The command
 * line shows that as `--decimal-mark ,` and the API as "`decimal_mark=,`".
 */
export function option(name: string, value?: string | number): string {
  return value === undefined ? `\`${name}\`` : `\`${name}=${value}\``;
}

/** Users' text stands in double quotes, and is matched first so that it is left as it is. */
const QUOTED_TEXT_OR_OPTION = /"(?:[^"\\]|\\.)*"|`([a-z][\w.]*)(?:=([^`]*))?`/g;

function respell(message: string, spell: (name: string, value: string | undefined) => string): string {
  return message.replace(QUOTED_TEXT_OR_OPTION, (match, name?: string, value?: string) =>
    name === undefined ? match : spell(name, value),
  );
}

function joinWords(name: string, separator: string): string {
  return name.replace(/_|(?=[A-Z])/g, separator).toLowerCase();
}

/** `maxPieces` and `max_pieces` become `--max-pieces`. */
export function flagOf(name: string): string {
  return `--${joinWords(name, "-")}`;
}

/** The message with its options as flags. "`header=false`" becomes `--no-header`. */
export function withFlags(message: string): string {
  return respell(message, (name, value) => {
    if (value === "false") return flagOf(`no_${name}`);
    return value === undefined ? flagOf(name) : `${flagOf(name)} ${value}`;
  });
}

/** The message with its options as protobuf fields. They stay marked, so that a client can spell them again. */
export function withFields(message: string): string {
  return respell(message, (name, value) => option(joinWords(name, "_"), value));
}
