import { knightService } from "@puzzled/knight-graph/service";
import { connect, print, warnOf } from "../shared/index.js";
import { type GraphOptions, graphOf } from "./graph-options.js";
import { writeParts } from "./output.js";

interface WalksOptions extends GraphOptions {
  length: bigint;
  modulus?: bigint;
  mod?: bigint;
}

interface MatrixOptions extends Omit<WalksOptions, "length"> {
  power?: bigint;
  withLabels?: boolean;
  out: string;
}

export const MAX_UINT64 = 2n ** 64n - 1n;

export async function walks(source: string, target: string, options: WalksOptions): Promise<void> {
  const { length } = options;
  const moves =
    length <= MAX_UINT64
      ? ({ case: "length", value: length } as const)
      : ({ case: "longLength", value: String(length) } as const);
  const request = {
    graph: graphOf(options),
    source,
    target,
    moves,
    modulus: (options.modulus ?? options.mod)?.toString(),
  };
  const client = await connect(knightService, options);
  let count = "";
  for await (const part of client.streamWalkCount(request)) count += warnOf(part).digits;
  print(options.json ? JSON.stringify({ count }) : count);
}

export async function matrix(options: MatrixOptions): Promise<void> {
  const { power, withLabels, separator } = options;
  const request = {
    graph: graphOf(options),
    power,
    withLabels,
    separator,
    modulus: (options.modulus ?? options.mod)?.toString(),
  };
  const client = await connect(knightService, options);
  await writeParts(options.out, client.streamMatrix(request), ({ csv }) => csv);
}
