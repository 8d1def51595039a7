import { fromJson, type JsonValue } from "@bufbuild/protobuf";
import { type BatchItem, BatchItemSchema, type BatchRequest, BatchRequestSchema } from "@puzzled/api/gateway";
import { InputError, messageOf } from "@puzzled/runtime";
import { blankProse, decodeText } from "@puzzled/text";
import { getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";

import { WHOLE_FILE_BYTES } from "../shared/input.js";

const EXAMPLE = '{"knightGetDistance": {"source": "A1", "target": "H8"}}';

/** The text's values, which need no commas between them. */
function valuesOf(text: string): Node[] {
  const errors: ParseError[] = [];
  const root = parseTree(`[${text}\n]`, errors, { allowTrailingComma: true });
  const values = root?.children ?? [];
  const starts = new Set(values.map(({ offset }) => offset));
  const fault = errors.find(
    ({ error, offset }) => printParseErrorCode(error) !== "CommaExpected" || !starts.has(offset),
  );
  if (fault) throw malformed(`the JSON is broken (${printParseErrorCode(fault.error)})`, text, fault.offset);
  return values;
}

function malformed(problem: string, text: string, offset: number): InputError {
  const line = text.slice(0, offset).trimEnd().split("\n").length;
  return new InputError("MALFORMED_MESSAGE", `${problem}; expected items such as ${EXAMPLE}`, { line });
}

/** Reads one JSON item a line, a list of items, or a whole BatchRequest, past a title and comments. */
export function readBatch(file: Uint8Array, encoding?: string): Pick<BatchRequest, "items" | "concurrency"> {
  const text = blankProse(decodeText(file, { maxBytes: WHOLE_FILE_BYTES, limitName: null, encoding }));

  function parse<T>(node: Node, convert: (json: JsonValue) => T): T {
    try {
      return convert(getNodeValue(node));
    } catch (error) {
      throw malformed(messageOf(error), text, node.offset);
    }
  }

  let values: Node[];
  try {
    values = valuesOf(text).flatMap((node) => (node.type === "array" ? (node.children ?? []) : [node]));
  } catch (error) {
    throw error instanceof RangeError ? new InputError("LIMIT_EXCEEDED", "the JSON is nested too deeply") : error;
  }
  if (values.length === 0)
    throw new InputError("EMPTY_FILE", `the file holds no items; expected items such as ${EXAMPLE}`);
  const isRequest =
    values.length === 1 && values[0].children?.some((property) => property.children?.[0].value === "items");
  if (isRequest) return parse(values[0], (json) => fromJson(BatchRequestSchema, json));
  return {
    items: values.map((node): BatchItem => parse(node, (json) => fromJson(BatchItemSchema, json))),
    concurrency: 0,
  };
}
