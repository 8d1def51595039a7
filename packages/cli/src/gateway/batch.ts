import { fromJson, type JsonValue, toJsonString } from "@bufbuild/protobuf";
import { InputError, messageOf, STATUS_NAMES } from "@puzzled/rpc/core";
import { type BatchItem, BatchItemSchema, BatchResponseSchema, type GatewayService } from "@puzzled/rpc/gateway";
import type { Client } from "@puzzled/rpc/service";
import { decodeText, textLines } from "@puzzled/rpc/text";
import { EXIT, note, print, readInput } from "../shared/index.js";

const MAX_FILE_BYTES = 256 * 2 ** 20;

function parseItem(json: () => JsonValue, where: { line?: number; field?: string }): BatchItem {
  try {
    return fromJson(BatchItemSchema, json());
  } catch (error) {
    const expected = 'expected an item such as {"knightGetDistance": {"source": "A1", "target": "H8"}}';
    throw new InputError(
      "MALFORMED_MESSAGE",
      `${where.field ? `${where.field}: ` : ""}${messageOf(error)}; ${expected}`,
      where,
    );
  }
}

/** The items of a file that is one JSON value: a list of them, a BatchRequest, or a single item. */
function listedItems(text: string): JsonValue[] | undefined {
  try {
    const whole = JSON.parse(text);
    return [whole?.items ?? whole].flat();
  } catch (error) {
    if (!text.trimStart().startsWith("[")) return undefined;
    throw new InputError("MALFORMED_MESSAGE", `the list of items is not valid JSON: ${messageOf(error)}`);
  }
}

/** Reads a batch file: one JSON item a line, or a JSON list. Lines that start with `#` or `//` are comments. */
export function readItems(file: Uint8Array): BatchItem[] {
  const text = decodeText(file, { maxBytes: MAX_FILE_BYTES }).replace(/^[ \t]*(#|\/\/).*/gm, "");
  const items =
    listedItems(text)?.map((item, index) => parseItem(() => item, { field: `items[${index}]` })) ??
    [...textLines(text)].map((line) => parseItem(() => JSON.parse(line.text.trim()), { line: line.number }));
  if (items.length === 0) throw new InputError("EMPTY_FILE", "the file holds no items; expected one JSON item a line");
  return items;
}

export async function batch(
  gateway: Client<typeof GatewayService>,
  path: string,
  concurrency: number | undefined,
): Promise<void> {
  const items = readItems(readInput(path, MAX_FILE_BYTES));
  const failures: number[] = [];
  for await (const response of gateway.batch({ items, concurrency })) {
    print(toJsonString(BatchResponseSchema, response, { alwaysEmitImplicit: true }));
    if (response.status?.code) failures.push(response.status.code);
  }
  if (failures.length === 0) return;
  note(`${failures.length} of ${items.length} items failed`);
  process.exitCode = failures.every((code) => STATUS_NAMES[code] === "INVALID_ARGUMENT")
    ? EXIT.badInput
    : EXIT.serverFailed;
}
