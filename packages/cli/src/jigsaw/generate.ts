import { jigsawService } from "@puzzled/jigsaw/service";
import { InputError, quote } from "@puzzled/runtime";
import { type CommonOptions, connect, openOutput, progress, readInput } from "../shared/index.js";
import { checkDistinct, type Size } from "./puzzle-input.js";

interface GenerateOptions extends CommonOptions {
  size?: Size;
  image?: string;
  wordLength?: number;
  codes?: number;
  lost?: number;
  strays?: number;
  misread?: number;
  answer?: string;
  out: string;
}

export async function generate(options: GenerateOptions): Promise<void> {
  const { size, wordLength, codes, seed, lost, strays, misread, answer, out } = options;
  checkDistinct(out, answer);
  if (out === "-" && answer === "-")
    throw new InputError("USAGE", "only one of --out and --answer can be standard output");
  if (!size && options.image === undefined) throw new InputError("USAGE", "give --size WxH or --image FILE");
  const image = options.image === undefined ? undefined : readInput(options.image);
  if (image?.length === 0)
    throw new InputError(
      "BAD_IMAGE",
      `${quote(options.image ?? "", 200)} is empty; expected a PNG, JPEG, WebP or PGM file`,
    );

  // A gzip file may be a run of members, so each chunk is one.
  const gzip = /\.gz$/i.test(out) ? (await import("node:zlib")).gzipSync : undefined;
  const output = openOutput(out);
  const answerOutput = answer === undefined ? undefined : openOutput(answer);
  const recipe = { ...size, image, wordLength, codes, seed, damage: { lost, strays, misread } };
  const client = await connect(jigsawService, options);
  let bytes = 0;
  for await (const { data } of client.generate({ recipe })) {
    output.write(gzip ? gzip(data, { level: 1 }) : data);
    bytes += data.length;
    progress(`${Math.round(bytes / 1e6)} MB of pieces`);
  }
  if (answerOutput) for await (const { data } of client.generate({ recipe, answer: true })) answerOutput.write(data);
  output.commit();
  answerOutput?.commit();
}
