// The text layer under every file reader.
export { decodeChunks, gunzipChunks } from "./chunks.js";
export { type CsvRow, commonest, csvRows, type Separator } from "./csv.js";
export { decodeBytes } from "./encoding.js";
export { csvField, escapeXml, withoutFormulaGuard } from "./escape.js";
export type { Chunks } from "./gzip.js";
export { type Line, lineNumberAt, splitLines, textLines } from "./lines.js";
export type { EncodingOption, TextOptions } from "./options.js";
export { blankProse, isComment, isFence, skipProse } from "./prose.js";
export { settingsLines } from "./settings-file.js";
export { decodeText } from "./whole.js";
