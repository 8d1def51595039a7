import { once } from "node:events";
import { createServer } from "node:http";
import { createServer as createHttp2Server } from "node:http2";
import { buffer } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { puzzled, serve } from "./support.js";

/** Makes one call with bad input to a server that is set up by OpenTelemetry's variables alone, and stops it. */
async function trace(protocol, { isReachable = true } = {}) {
  const exports = [];
  const collector = (protocol === "grpc" ? createHttp2Server : createServer)(async (request, response) => {
    exports.push({ path: request.url, type: request.headers["content-type"], body: await buffer(request) });
    response.addTrailers({ "grpc-status": "0" });
    response.end(protocol === "grpc" ? Buffer.alloc(5) : undefined);
  }).listen(0, "127.0.0.1");
  await once(collector, "listening");
  onTestFinished(() => void collector.close());
  const server = await serve(["knight", "--drain-seconds", "0"], {
    OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${collector.address().port}`,
    OTEL_EXPORTER_OTLP_PROTOCOL: protocol,
    OTEL_EXPORTER_OTLP_TIMEOUT: isReachable ? "30000" : "500",
  });
  if (!isReachable) collector.close();
  await puzzled(["knight", "distance", "A1", "Z9", "--server", server.address]);
  await server.stop();
  return { exports, logs: server.logs };
}

test.each([
  ["http/protobuf", "/v1/traces", "application/x-protobuf"],
  ["grpc", "/opentelemetry.proto.collector.trace.v1.TraceService/Export", "application/grpc"],
])("spans go out by %s", async (protocol, path, type) => {
  const [sent] = (await trace(protocol)).exports;
  expect(sent).toMatchObject({ path, type });
  expect(sent.body.includes("KnightService/GetDistance")).toBe(true);
});

test("bad input is no error of the server's span", async () => {
  const [span] = JSON.parse((await trace("http/json")).exports[0].body).resourceSpans[0].scopeSpans[0].spans;
  expect(span.attributes).toContainEqual({ key: "rpc.grpc.status_code", value: { intValue: 3 } });
  expect(span.status.code).toBe(0);
});

test("a collector that cannot be reached is logged", async () => {
  const { logs } = await trace("http/json", { isReachable: false });
  expect(logs).toContainEqual(expect.objectContaining({ level: "warn", msg: "the trace collector cannot be reached" }));
});
