// The flags that draw a board, and the drawing.
import type { MessageInitShape } from "@bufbuild/protobuf";
import { type KnightService, PictureFormat, type StreamPictureRequestSchema } from "@puzzled/api/knight";
import type { Client } from "@puzzled/rpc/service";
import { InputError } from "@puzzled/runtime";
import { type Command, Option } from "commander";
import { noAnswer } from "../shared/index.js";
import type { GraphChoice, GraphOptions } from "./graph-options.js";
import { writeParts } from "./output.js";
import { type Window, windowOf } from "./parsers.js";

export interface PictureOptions extends GraphOptions {
  svg?: string;
  show?: boolean;
  window?: Window;
}

type Subject = MessageInitShape<typeof StreamPictureRequestSchema>["subject"];

export function addPictureOptions(command: Command, what: string): Command {
  const drawing = [
    new Option("--svg <file>", `also draw ${what} as SVG; - puts it on standard output, in place of the answer`),
    new Option("--show", `print ${what} on its board, in place of the answer`).conflicts("json"),
  ];
  for (const option of drawing) command.addOption(option.conflicts(["matrix", "edges"]));
  return command.option(
    "--window <X,Y,WxH>",
    "the part of the board to show, by its bottom left square and its size",
    windowOf,
  );
}

/**
 * Draws what the flags ask for. Returns whether the answer is still to be printed, which it is not when
 * a picture took standard output or there turned out to be none.
 */
export async function draw(
  client: Client<typeof KnightService>,
  graph: GraphChoice,
  subject: Subject,
  options: PictureOptions,
): Promise<boolean> {
  const { svg, show, window } = options;
  if (svg !== undefined && /\.(png|pgm|jpe?g|pdf)$/i.test(svg))
    throw new InputError("USAGE", "--svg writes SVG; name a .svg file");
  const board = graph.case === "board" ? graph.value : undefined;
  const wanted = [
    [svg, PictureFormat.SVG],
    [show ? "-" : undefined, PictureFormat.TEXT],
  ] as const;
  for (const [path, format] of wanted) {
    if (path === undefined) continue;
    const isDrawn = await writeParts(path, client.streamPicture({ board, subject, format, window }), (part) => {
      if (part.explanation === "") return part.content;
      noAnswer(part.explanation);
      return undefined;
    });
    if (!isDrawn) return false;
  }
  return !show && svg !== "-";
}
