// Users' text stays text, wherever it is written.

const CONTROL = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** Spells out the characters that a terminal or a log would act on. */
export function printable(text: string): string {
  return text.replace(CONTROL, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Users' text for a message: in quotes, on one line, and cut short past `maxLength`. */
export function quote(text: string, maxLength = 60): string {
  return printable(JSON.stringify(text.length > maxLength ? `${text.slice(0, maxLength)}…` : text));
}

/** Safe in the text and the quoted attributes of XML, SVG and HTML. */
export function escapeXml(text: string): string {
  return printable(text)
    .replace(/[\p{Cs}\ufffe\uffff]/gu, "\ufffd")
    .replace(/[&<>"']/g, (special) => `&#${special.charCodeAt(0)};`);
}

/** One CSV field. Text that a spreadsheet would run as a formula gets a leading apostrophe. */
export function csvField(text: string): string {
  const isFormula = /^[=+\-@\t\r]/.test(text) && !/^[+-]?[\d.,]+$/.test(text);
  const inert = isFormula ? `'${text}` : text;
  return /[",;\t\r\n]|^ | $/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}
