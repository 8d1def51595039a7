/** Something that a page of the manual shows, and that can be run. */
export type Example =
  { kind: "file"; name: string; text: string } | { kind: "command" | "script"; text: string; output?: string };

function commandsOf(transcript: string): Example[] {
  return transcript
    .split(/^\$ /m)
    .slice(1)
    .map((entry) => {
      // A command goes on after a backslash, a pipe, or a single quote that is still open.
      const lines = entry.trimEnd().split("\n");
      const isWhole = (text: string): boolean => !/[\\|]$/.test(text) && text.split("'").length % 2 === 1;
      const count = lines.findIndex((_, last) => isWhole(lines.slice(0, last + 1).join("\n"))) + 1 || 1;
      return {
        kind: "command",
        text: lines.slice(0, count).join("\n"),
        output: lines.slice(count).join("\n") || undefined,
      };
    });
}

/**
 * A page's examples, in order. A `console` block is commands with their output. A `js` block is a
 * module, whose output is the block titled "output" after it. Any other titled block is a file.
 */
export function examplesOf(page: string): Example[] {
  const examples: Example[] = [];
  for (const [, language, title, text] of page.matchAll(/^```(\w*)(?: title="([^"]+)")?\n(.*?)^```$/gms)) {
    const last = examples.at(-1);
    if (title === "output" && last?.kind === "script") last.output = text.trimEnd();
    else if (title) examples.push({ kind: "file", name: title, text });
    else if (language === "console") examples.push(...commandsOf(text));
    else if (language === "js") examples.push({ kind: "script", text });
  }
  return examples;
}

/** Matches output as shown, where `...` stands for anything and spaces at the ends of lines do not count. */
export function outputPattern(shown: string): RegExp {
  const parts = shown
    .trim()
    .split(/\s*\.\.\.\s*/)
    .map((part) => part.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/ *\n/g, " *\\n"));
  return new RegExp(`^\\s*${parts.join("[^]*")}\\s*$`);
}
