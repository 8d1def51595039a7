import { type DescMessage, fromJsonString, toBinary } from "@bufbuild/protobuf";
import { InputError, messageOf } from "@puzzled/runtime";
import { decodeText } from "@puzzled/text";

/** Turns a request from JSON to binary. An empty text is an empty message, and a misspelt field is an error. */
export function jsonToBinary(schema: DescMessage, json: Uint8Array): Uint8Array {
  const text = decodeText(json, { maxBytes: Number.POSITIVE_INFINITY });
  try {
    return toBinary(schema, fromJsonString(schema, text.trim() || "{}"));
  } catch (error) {
    throw new InputError("MALFORMED_MESSAGE", messageOf(error));
  }
}
