/** Turns a Model message into the plain object that `compileModel` reads. */
import type { DescMessage, Message } from "@bufbuild/protobuf";
import { isFieldSet } from "@bufbuild/protobuf";
import { type Constraint, type Model, ModelSchema, VariableSchema } from "@puzzled/api/csp";
import { BYTES, type MemoryAccount } from "../engine/spec/memory-account.js";
import type { RuleSpecs } from "../engine/spec/spec.js";

/** Fails to compile while a kind of constraint lacks its field in the Constraint message. Only a function cannot be sent. */
export type RuleCase<Name extends Constraint["rule"]["case"] = Exclude<keyof RuleSpecs, "function">> = Name;

/** The lists of numbers are shared with the message, and not copied. */
export function specOf(model: Model, memory: MemoryAccount): unknown {
  return plainObject(ModelSchema, model, memory);
}

/**
 * Protobuf cannot tell an empty list from a missing one, so a list is taken as given. The exceptions are the model's own
 * lists and those of a variable, where an empty one means that something else applies.
 */
function plainObject(schema: DescMessage, message: Message, memory: MemoryAccount): Record<string, unknown> {
  memory.charge(2 * BYTES.node);
  const fields: Record<string, unknown> = message;
  const keepsEmptyLists = schema !== ModelSchema && schema !== VariableSchema;
  const plain: Record<string, unknown> = {};
  for (const field of schema.fields) {
    if (!isFieldSet(message, field) && !(keepsEmptyLists && field.fieldKind === "list")) continue;
    const value = field.oneof ? (fields[field.oneof.localName] as { value: unknown }).value : fields[field.localName];
    const inner = field.message;
    if (inner === undefined) plain[field.jsonName] = value;
    else if (Array.isArray(value)) plain[field.jsonName] = value.map((entry) => plainObject(inner, entry, memory));
    else plain[field.jsonName] = plainObject(inner, value as Message, memory);
  }
  return plain;
}
