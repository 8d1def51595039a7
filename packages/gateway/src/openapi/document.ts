import type { DescMessage, DescMethod, JsonObject } from "@bufbuild/protobuf";
import { commentOf } from "@puzzled/api/comments";
import { pathOf, streamsIn, streamsOut } from "@puzzled/rpc/service";
import { Schemas } from "./schemas.js";

/** A route that is not a method's own path. */
export interface ExtraRoute {
  path: string;
  verb: "get" | "post";
  /** The method that serves it. Without that, the route is left out. */
  method: DescMethod;
  operationId: string;
  description: string;
  /** By name, the schemas of the parameters. One that the path has in braces is taken from there, the others from the query. */
  parameters: Record<string, JsonObject>;
  /** The media type of a request's body, if it has one. */
  takes?: string;
  /** The media types of the response. Default: the method's messages as JSON. */
  gives?: string[];
}

const ERROR = { $ref: "#/components/schemas/Error" };
const ERROR_SCHEMA = {
  type: "object",
  required: ["code", "message", "reason"],
  properties: {
    code: { type: "string", description: "The gRPC status code in lower case, such as invalid_argument." },
    message: { type: "string" },
    reason: { type: "string", description: "A stable name for the fault, such as SQUARE_OFF_BOARD." },
    details: {
      type: "array",
      description: "google.rpc details: each has its type, its bytes in base64, and the same as JSON.",
      items: {
        type: "object",
        properties: { type: { type: "string" }, value: { type: "string" }, debug: { type: "object" } },
      },
    },
  },
};
const STREAM = 'One JSON object a line. A failure after the first is a last line, {"error": ...}.';

/** An OpenAPI 3.1 description of the plain JSON routes of these methods. */
export function openApiDocument(methods: DescMethod[], extraRoutes: ExtraRoute[]): JsonObject {
  const schemas = new Schemas();
  const json = (type: DescMessage): JsonObject => ({ "application/json": { schema: schemas.refer(type) } });

  function operation(method: DescMethod, gives?: string[]): JsonObject {
    let success: JsonObject = { description: "The reply.", content: json(method.output) };
    if (gives) success = { description: "The content.", content: Object.fromEntries(gives.map((type) => [type, {}])) };
    else if (streamsOut(method)) {
      success = { description: STREAM, content: { "application/x-ndjson": { schema: schemas.refer(method.output) } } };
    }
    const failure = {
      description: "The question was not answered.",
      content: { "application/json": { schema: ERROR } },
    };
    return { tags: [method.parent.name], responses: { 200: success, default: failure } };
  }

  const paths: Record<string, JsonObject> = {};
  const served = methods.filter(({ parent }) => parent.typeName.startsWith("puzzled."));
  for (const method of served.filter((each) => !streamsIn(each))) {
    const requestBody = { required: true, content: json(method.input) };
    const operationId = `${method.parent.name}_${method.name}`;
    paths[pathOf(method)] = {
      post: { operationId, description: commentOf(method) ?? "", requestBody, ...operation(method) },
    };
  }
  for (const { path, verb, method, operationId, description, parameters, takes, gives } of extraRoutes) {
    if (!served.includes(method)) continue;
    const listed = Object.entries(parameters).map(([name, schema]) => {
      const required = path.includes(`{${name}}`);
      return { name, in: required ? "path" : "query", required, schema };
    });
    const body: JsonObject = takes ? { requestBody: { required: true, content: { [takes]: {} } } } : {};
    paths[path] = {
      ...paths[path],
      [verb]: { operationId, description, parameters: listed, ...body, ...operation(method, gives) },
    };
  }
  return {
    openapi: "3.1.0",
    info: { title: "puzzled", version: "v1", license: { name: "MIT", identifier: "MIT" } },
    // Relative to the document, so that it holds under a proxy's path prefix.
    servers: [{ url: "." }],
    security: [{}, { bearer: [] }],
    tags: [...new Set(served.map(({ parent }) => parent))].map((service) => ({
      name: service.name,
      description: commentOf(service) ?? "",
    })),
    paths,
    components: {
      securitySchemes: { bearer: { type: "http", scheme: "bearer" } },
      schemas: { Error: ERROR_SCHEMA, ...schemas.byName },
    },
  };
}
