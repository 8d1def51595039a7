import { yieldToEventLoop } from "@puzzled/runtime";
import { checkWritable, type Output, openOutput, warnOf } from "../shared/index.js";

/**
 * Writes a stream of text to a file, all or nothing: `textOf` abandons it by giving no text.
 * An open file makes Ctrl-C wait for the event loop,
 * so it is opened only once the work has something to show, and the loop gets a turn after each part.
 */
export async function writeParts<T extends { warnings: string[] }>(
  path: string,
  parts: AsyncIterable<T>,
  textOf: (part: T) => string | undefined,
): Promise<boolean> {
  checkWritable(path);
  let output: Output | undefined;
  for await (const part of parts) {
    const text = textOf(warnOf(part));
    if (text === undefined) return false;
    output ??= openOutput(path);
    output.write(text);
    await yieldToEventLoop();
  }
  output?.commit();
  return true;
}
