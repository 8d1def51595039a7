import { Validator } from "@seriousme/openapi-schema-validator";
import { Ajv2020 } from "ajv/dist/2020.js";
import { afterAll, beforeAll, expect, test } from "vitest";
import { puzzled, scratchFolder, serve } from "./support.js";

const folder = scratchFolder();
let server = {};
let document = {};

beforeAll(async () => {
  server = await serve([], { PUZZLED_DATA_DIR: folder });
  document = await (await fetch(`${server.httpUrl}/openapi.json`)).json();
});
afterAll(() => server.stop("SIGKILL"));

/** What in `value` breaks the schema. The description leaves room for later fields, but here each must be known. */
function faults(schema, value) {
  const closed = Object.entries(document.components.schemas).map(([name, each]) => [
    name,
    each.properties ? { ...each, additionalProperties: false } : each,
  ]);
  const ajv = new Ajv2020({ strict: false, validateFormats: false });
  ajv.validate({ ...schema, components: { schemas: Object.fromEntries(closed) } }, value);
  return ajv.errors ?? [];
}

async function post(path, body, route = path) {
  const response = await fetch(server.httpUrl + path, { method: "POST", body });
  const { content } = document.paths[route].post.responses[response.ok ? 200 : "default"];
  const { schema } = content[response.headers.get("content-type")];
  const values = (await response.text())
    .split("\n")
    .filter((line) => line !== "")
    .map((line) => JSON.parse(line));
  expect(
    values.flatMap((value) => faults(schema, value)),
    path,
  ).toEqual([]);
  return response.status;
}

test("the description is valid OpenAPI, with the contract's comments", async () => {
  expect(await new Validator().validate(structuredClone(document))).toEqual({ valid: true });
  expect(document.components.schemas["puzzled.csp.v1.Queens"].properties.size.description).toMatch(/number of queens/);
  expect(faults({ $ref: "#/components/schemas/puzzled.csp.v1.Queens" }, { sise: 8 })).not.toEqual([]);
});

test("every method's route exists, and answers an empty request as described", async () => {
  const paths = Object.keys(document.paths).filter((path) => path.startsWith("/puzzled."));
  expect(paths.length).toBeGreaterThan(30);
  for (const path of paths) expect([200, 400], path).toContain(await post(path, "{}"));
});

test.each([
  ["knight.v1.KnightService/CountWalks", { source: "A1", target: "H8", length: "28" }],
  ["csp.v1.CspService/SolveStream", { problem: { queens: { size: 8 } }, options: { steps: "100000" } }],
  ["jigsaw.v1.JigsawService/Solve", { puzzle: { recipe: { width: 3, height: 3 } } }],
  ["gateway.v1.GatewayService/Race", { problem: { queens: { size: 8 } }, algorithms: ["ALGORITHM_TABU"] }],
])("%s takes and gives what is described", async (name, request) => {
  const path = `/puzzled.${name}`;
  expect(faults(document.paths[path].post.requestBody.content["application/json"].schema, request)).toEqual([]);
  expect(await post(path, JSON.stringify(request))).toBe(200);
});

test("the upload route takes each parameter that is described", async () => {
  const route = "/v1/jigsaw/reconstruct";
  const { stdout } = await puzzled(["jigsaw", "generate", "--size", "3x3", "--out", "-"]);
  expect(await post(`${route}?seed=1`, stdout, route)).toBe(200);
  const { message } = await (
    await fetch(`${server.httpUrl}${route}?unknown=1`, { method: "POST", body: stdout })
  ).json();
  expect(message.split("any of ")[1].split(", ")).toEqual(
    document.paths[route].post.parameters.map(({ name }) => name),
  );
});

test("a job's routes answer as described", async () => {
  const { stdout } = await puzzled(["jigsaw", "generate", "--size", "3x3", "--out", "-"]);
  expect(await post("/v1/jobs/jigsaw?priority=1&label=a=b", stdout, "/v1/jobs/jigsaw")).toBe(200);
  const { job } = await (await fetch(`${server.httpUrl}/v1/jobs/jigsaw`, { method: "POST", body: stdout })).json();
  const paths = Object.keys(document.paths).filter((path) => path.includes("{id}"));
  expect(paths[0]).toMatch(/events$/); // Reading them waits for the job's end.
  for (const path of paths) {
    const response = await fetch(server.httpUrl + path.replace("{id}", job.id));
    expect([path, response.status, (await response.arrayBuffer()).byteLength > 0]).toEqual([path, 200, true]);
  }
});
