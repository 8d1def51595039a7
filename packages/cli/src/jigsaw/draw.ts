import { View } from "@puzzled/api/jigsaw";
import { jigsawService } from "@puzzled/jigsaw/service";
import { InputError, quote } from "@puzzled/runtime";
import { connect, noAnswer, openOutput, readInput } from "../shared/index.js";
import { type PuzzleOptions, readOptionsOf } from "./puzzle-input.js";
import { describeSummary, isAnswer } from "./summary.js";

interface DrawOptions extends PuzzleOptions {
  loose?: boolean;
  out: string;
}

export async function draw(path: string, options: DrawOptions): Promise<void> {
  if (/\.(png|pgm|jpe?g)$/i.test(options.out)) {
    throw new InputError(
      "USAGE",
      `--out is ${quote(options.out, 200)}, but a drawing is SVG; solve --out writes PNG and PGM`,
    );
  }
  const puzzle = { source: { case: "file", value: readInput(path) }, readOptions: readOptionsOf(options) } as const;
  const output = openOutput(options.out);
  const client = await connect(jigsawService, options);
  const { header, placements, summary } = options.loose ? {} : await client.solve({ puzzle });
  const view = options.loose ? View.LOOSE : View.ASSEMBLED;
  for await (const { svg } of client.draw({ puzzle, view, placements })) output.write(svg);
  output.commit();
  if (header && summary && !isAnswer(summary)) noAnswer(describeSummary(header, summary));
}
