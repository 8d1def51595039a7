import { printable } from "@puzzled/runtime";

/** Safe in the text and the quoted attributes of XML, SVG and HTML. */
export function escapeXml(text: string): string {
  return printable(text)
    .replace(/[\p{Cs}\ufffe\uffff]/gu, "\ufffd")
    .replace(/[&<>"']/g, (special) => `&#${special.charCodeAt(0)};`);
}

/** Text that a spreadsheet would run as a formula, or that `csvField` would be thought to have guarded. */
function needsGuard(text: string): boolean {
  const bare = text.replace(/^'+/, "");
  return /^[=+\-@\t\r]/.test(bare) && !/^[+-]?[\d.,]+$/.test(bare);
}

/** One CSV field. Text that a spreadsheet would run as a formula gets a leading apostrophe. */
export function csvField(text: string): string {
  const inert = needsGuard(text) ? `'${text}` : text;
  return /[",;\t\r\n]|^ | $/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

/** Undoes the apostrophe that `csvField` adds: `'=1+1` is the text `=1+1`. */
export function withoutFormulaGuard(cell: string): string {
  return cell.startsWith("'") && needsGuard(cell) ? cell.slice(1) : cell;
}
