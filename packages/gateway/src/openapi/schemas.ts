// JSON schemas for messages, as protobuf's JSON mapping writes and reads them.
import { type DescEnum, type DescField, type DescMessage, type JsonObject, ScalarType } from "@bufbuild/protobuf";
import { commentOf } from "@puzzled/api/comments";

const INT32 = { type: "integer", format: "int32" };
const UINT32 = { type: "integer", format: "int64", minimum: 0, maximum: 2 ** 32 - 1 };
/** JSON's numbers cannot hold all of these. */
const INT64 = { type: "string", format: "int64", pattern: "^-?\\d+$" };

const SCALARS: Record<ScalarType, JsonObject> = {
  [ScalarType.BOOL]: { type: "boolean" },
  [ScalarType.STRING]: { type: "string" },
  [ScalarType.BYTES]: { type: "string", format: "byte", contentEncoding: "base64" },
  [ScalarType.DOUBLE]: { type: "number", format: "double" },
  [ScalarType.FLOAT]: { type: "number", format: "float" },
  [ScalarType.INT32]: INT32,
  [ScalarType.SINT32]: INT32,
  [ScalarType.SFIXED32]: INT32,
  [ScalarType.UINT32]: UINT32,
  [ScalarType.FIXED32]: UINT32,
  [ScalarType.INT64]: INT64,
  [ScalarType.SINT64]: INT64,
  [ScalarType.SFIXED64]: INT64,
  [ScalarType.UINT64]: INT64,
  [ScalarType.FIXED64]: INT64,
};

/** The well-known types that JSON does not write field by field. */
const WELL_KNOWN: Partial<Record<string, JsonObject>> = {
  "google.protobuf.Timestamp": { type: "string", format: "date-time" },
  "google.protobuf.Duration": { type: "string", pattern: "^-?\\d+(\\.\\d+)?s$" },
  "google.protobuf.Struct": { type: "object" },
  "google.protobuf.ListValue": { type: "array" },
  "google.protobuf.Value": {},
};

function described(schema: JsonObject, description: string | undefined): JsonObject {
  return description ? { ...schema, description } : schema;
}

/** Collects the schema of each type that is referred to, and of the types within it. */
export class Schemas {
  readonly byName: JsonObject = {};

  refer(type: DescMessage | DescEnum): JsonObject {
    const { typeName } = type;
    const wellKnown = WELL_KNOWN[typeName];
    if (wellKnown) return wellKnown;
    if (!(typeName in this.byName)) {
      this.byName[typeName] = {}; // A message may contain itself.
      const schema =
        type.kind === "enum" ? { type: "string", enum: type.values.map(({ name }) => name) } : this.ofMessage(type);
      this.byName[typeName] = described(schema, commentOf(type));
    }
    return { $ref: `#/components/schemas/${typeName}` };
  }

  private ofMessage({ fields }: DescMessage): JsonObject {
    const properties = fields.map((field) => {
      const others = field.oneof?.fields.filter((other) => other !== field).map(({ jsonName }) => jsonName) ?? [];
      const exclusion = others.length > 0 ? ` Not together with ${others.join(", ")}.` : "";
      return [field.jsonName, described(this.ofField(field), `${commentOf(field) ?? ""}${exclusion}`)];
    });
    return { type: "object", properties: Object.fromEntries(properties) };
  }

  private ofField(field: DescField): JsonObject {
    const item = field.scalar === undefined ? this.refer(field.message ?? field.enum) : SCALARS[field.scalar];
    if (field.fieldKind === "list") return { type: "array", items: item };
    return field.fieldKind === "map" ? { type: "object", additionalProperties: item } : item;
  }
}
