import { jigsawService } from "@puzzled/jigsaw/service";
import { InputError, quote } from "@puzzled/runtime";
import { type CommonOptions, connect, openOutput, progress, readInput } from "../shared/index.js";
import type { Size } from "./puzzle-input.js";

interface GenerateOptions extends CommonOptions {
  size?: Size;
  image?: string;
  wordLength?: number;
  codes?: number;
  out: string;
}

export async function generate(options: GenerateOptions): Promise<void> {
  const { size, wordLength, codes, seed, out } = options;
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
  const client = await connect(jigsawService, options);
  let bytes = 0;
  for await (const { data } of client.generate({ recipe: { ...size, image, wordLength, codes, seed } })) {
    output.write(gzip ? gzip(data, { level: 1 }) : data);
    bytes += data.length;
    progress(`${Math.round(bytes / 1e6)} MB of pieces`);
  }
  output.commit();
}
