// Lines of a file too large for one string, as bytes.
import { checkLimit, limitExceeded } from "@puzzled/runtime";
import { type Chunks, decodeBytes, decodeChunks, type EncodingOption } from "@puzzled/text";
import { type Bounds, type JigsawLimits, limitsOf, throwIfStopped } from "../engine/limits.js";
import { BLOCK_BYTES } from "../engine/puzzle/builder.js";
import { fieldsOf } from "./fields.js";

/** A file's content, whole or in chunks. A source of chunks may reuse its buffer. */
export type FileSource = string | Uint8Array | Chunks;

const LINE_FEED = 0x0a;
const RETURN = 0x0d;

export function isLineEnd(byte: number): boolean {
  return byte === LINE_FEED || byte === RETURN;
}

/** Where the line that holds `offset` ends, or the length of `bytes`. */
export function endOfLine(bytes: Uint8Array, offset: number): number {
  let at = offset;
  while (at < bytes.length && !isLineEnd(bytes[at])) at++;
  return at;
}

/** Steps over the line end at `end`: LF, CR, CRLF, or CRLF that was converted twice. */
export function startOfNextLine(bytes: Uint8Array, end: number): number {
  if (bytes[end] === LINE_FEED) return end + 1;
  if (bytes[end + 1] === LINE_FEED) return end + 2;
  return bytes[end + 1] === RETURN && bytes[end + 2] === LINE_FEED ? end + 3 : end + 1;
}

/** The length of the whole lines at the start of `bytes`. A final CR may yet be followed by its LF. */
function wholeLinesLength(bytes: Uint8Array): number {
  let end = bytes.length;
  for (let held = 0; held < 2 && bytes[end - 1] === RETURN; held++) end--;
  while (end > 0 && !isLineEnd(bytes[end - 1])) end--;
  return end;
}

/** Takes the lines of a file. */
export interface LineSink {
  /** The number of pieces or placements read so far, each of which allows a little more comment. */
  readonly count: number;
  /** Takes a line that has fields. Returns false if it was only a title. */
  takeLine(fields: string[], line: number, text: string): boolean;
  /**
   * Offers the lines of a block from `offset` on to a faster reader, which must take only lines
   * that add one to `count` each. Returns the offset of the first line that it leaves.
   */
  takeRegularLines(block: Uint8Array, offset: number, line: number): number;
}

/** Cuts chunks into blocks of whole lines, and numbers the lines for a sink. */
class LineFeeder {
  private line = 1;
  private commentBytes = 0;
  /** The start of a line whose end has not come yet. */
  private held: Buffer[] = [];
  private heldBytes = 0;

  constructor(
    private readonly sink: LineSink,
    private readonly limits: JigsawLimits,
  ) {}

  /** Takes at most BLOCK_BYTES, and keeps no reference to them. */
  push(bytes: Uint8Array): void {
    const end = wholeLinesLength(bytes);
    let start = 0;
    if (end > 0 && this.heldBytes > 0) {
      start = startOfNextLine(bytes, endOfLine(bytes, 0));
      this.feedHeld(bytes.subarray(0, start));
    }
    if (start < end) this.feed(bytes.subarray(start, end));
    if (end < bytes.length) this.hold(bytes.subarray(end));
  }

  /** Returns the number of lines. */
  end(): number {
    if (this.heldBytes > 0) this.feedHeld(Uint8Array.of(LINE_FEED));
    return this.line - 1;
  }

  private hold(bytes: Uint8Array): void {
    // Lines that end in CR alone pile up here when chunks are no longer than they are.
    if (this.held.at(-1)?.at(-1) === RETURN && bytes[0] !== RETURN) this.feedHeld(new Uint8Array(0));
    this.held.push(Buffer.from(bytes));
    this.heldBytes += bytes.length;
    this.checkLineLength(this.heldBytes - 2);
  }

  private feedHeld(rest: Uint8Array): void {
    const block = Buffer.concat([...this.held, rest]);
    this.held = [];
    this.heldBytes = 0;
    this.feed(block);
  }

  private feed(block: Uint8Array): void {
    const { sink } = this;
    for (let offset = 0; offset < block.length; ) {
      const before = sink.count;
      offset = sink.takeRegularLines(block, offset, this.line);
      this.line += sink.count - before;
      if (offset === block.length) return;

      const end = endOfLine(block, offset);
      this.checkLineLength(end - offset);
      const text = end > offset ? decodeBytes(block.subarray(offset, end)) : "";
      const fields = fieldsOf(text);
      if (fields.length === 0 || !sink.takeLine(fields, this.line, text)) this.skip(end - offset);
      this.line++;
      offset = startOfNextLine(block, end);
    }
  }

  private checkLineLength(bytes: number): void {
    const limit = this.limits.maxLineBytes;
    if (bytes <= limit) return;
    throw limitExceeded("maxLineBytes", limit, `the line is longer than ${limit} bytes`, { line: this.line });
  }

  /** Counts a line without data against its limit. A short line counts as 32 bytes, since it takes as long to skip. */
  private skip(bytes: number): void {
    this.commentBytes += Math.max(bytes, 32);
    const excess = this.commentBytes - 256 * this.sink.count;
    checkLimit(this.limits, "maxCommentBytes", excess, "the size of the lines that hold no data", { line: this.line });
  }
}

/** Passes a file's lines to `sink`, however the file was saved, and returns their number. */
export async function readLines(source: FileSource, sink: LineSink, bounds: Bounds & EncodingOption): Promise<number> {
  const limits = limitsOf(bounds);
  const whole = typeof source === "string" ? Buffer.from(source) : source;
  const chunks = whole instanceof Uint8Array ? [whole] : whole;
  const feeder = new LineFeeder(sink, limits);
  // A string is already decoded.
  const encoding = typeof source === "string" ? undefined : bounds.encoding;
  for await (const chunk of decodeChunks(chunks, {
    maxBytes: limits.maxPuzzleBytes,
    limitName: "maxPuzzleBytes",
    encoding,
  })) {
    for (let start = 0; start < chunk.length; start += BLOCK_BYTES) {
      throwIfStopped(bounds);
      feeder.push(chunk.subarray(start, start + BLOCK_BYTES));
    }
  }
  return feeder.end();
}
