import { printable } from "@puzzled/runtime";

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
