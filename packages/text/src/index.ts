// The text layer under every file reader.
export { type Chunks, decodeChunks, gunzipChunks } from "./chunks.js";
export { decodeBytes, type TextOptions } from "./encoding.js";
export { csvField, escapeXml } from "./escape.js";
export { decodeText, type Line, textLines } from "./whole.js";
