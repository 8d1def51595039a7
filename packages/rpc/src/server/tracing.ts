import { ROOT_CONTEXT, SpanKind, SpanStatusCode, trace } from "@opentelemetry/api";
import { W3CTraceContextPropagator } from "@opentelemetry/core";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { defaultResource, detectResources, envDetector, resourceFromAttributes } from "@opentelemetry/resources";
import { BasicTracerProvider, BatchSpanProcessor } from "@opentelemetry/sdk-trace-base";
import { type Call, metadataValue, withMetadata } from "../wire/call.js";
import { codeNumber } from "../wire/status.js";
import type { Tracer } from "./telemetry.js";

/** Sends a span for each call to the OTLP/HTTP collector at `endpoint`. */
export function createTracer(serviceName: string, endpoint: string): Tracer {
  const provider = new BasicTracerProvider({
    resource: defaultResource()
      .merge(resourceFromAttributes({ "service.name": serviceName }))
      .merge(detectResources({ detectors: [envDetector] })),
    spanProcessors: [
      new BatchSpanProcessor(new OTLPTraceExporter({ url: `${endpoint.replace(/\/+(v1\/traces)?$/, "")}/v1/traces` })),
    ],
  });
  const tracer = provider.getTracer("puzzled");
  const propagator = new W3CTraceContextPropagator();
  return {
    start(call) {
      const { name, parent: service } = call.method;
      const parent = propagator.extract(ROOT_CONTEXT, call.metadata, {
        keys: (metadata: Call["metadata"]) => metadata.map(([key]) => key),
        get: metadataValue,
      });
      const attributes = { "rpc.system": "grpc", "rpc.service": service.typeName, "rpc.method": name };
      const span = tracer.startSpan(`${service.typeName}/${name}`, { kind: SpanKind.SERVER, attributes }, parent);
      propagator.inject(trace.setSpan(parent, span), call, {
        set(carrier: Call, key, value) {
          carrier.metadata = withMetadata(carrier.metadata, key, value);
        },
      });
      return {
        traceId: span.spanContext().traceId,
        end(error) {
          span.setAttribute("rpc.grpc.status_code", error ? codeNumber(error) : 0);
          if (error) span.setStatus({ code: SpanStatusCode.ERROR, message: error.reason });
          span.end();
        },
      };
    },
    shutdown: () => provider.shutdown(),
  };
}
