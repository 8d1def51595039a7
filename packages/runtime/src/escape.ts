// Users' text stays text, wherever it is written.

const CONTROL = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** Spells out the characters that a terminal or a log would act on. */
export function printable(text: string): string {
  return text.replace(CONTROL, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Undoes `printable`. */
export function fromPrintable(text: string): string {
  return text.replace(/\\u([\da-f]{4})/g, (spelled, code) => {
    const character = String.fromCharCode(Number.parseInt(code, 16));
    return printable(character) === spelled ? character : spelled;
  });
}

/** `printable` for text of many lines: line ends and tabs stay. */
export function printableLines(text: string): string {
  return text.replace(/[^\t\n -~]+/g, printable);
}

/** Users' text for a message: in quotes, on one line, and cut short past `maxLength`. */
export function quote(text: string, maxLength = 60): string {
  return printable(JSON.stringify(text.length > maxLength ? `${text.slice(0, maxLength)}…` : text));
}
