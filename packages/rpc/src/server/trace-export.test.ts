import { expect, test } from "vitest";
import { traceExportOf } from "./trace-export.js";

const BASE = { OTEL_EXPORTER_OTLP_ENDPOINT: "http://base:4318/" };

test.each([
  [undefined, {}, undefined],
  ["http://flag", { OTEL_SDK_DISABLED: "TRUE" }, undefined],
  ["http://flag", BASE, { url: "http://flag/v1/traces", protocol: "http/json" }],
  [undefined, BASE, { url: "http://base:4318/v1/traces", protocol: "http/json" }],
  [
    undefined,
    { ...BASE, OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: "http://own/spans" },
    { url: "http://own/spans", protocol: "http/json" },
  ],
  [undefined, { ...BASE, OTEL_EXPORTER_OTLP_PROTOCOL: "grpc" }, { url: "http://base:4318/", protocol: "grpc" }],
])("the endpoint %s with %o", (endpoint, env, expected) => {
  expect(traceExportOf(endpoint, env)).toEqual(expected);
});

test("an unknown protocol is refused", () => {
  expect(() => traceExportOf(undefined, { ...BASE, OTEL_EXPORTER_OTLP_PROTOCOL: "thrift" })).toThrow(/"thrift"/);
});
