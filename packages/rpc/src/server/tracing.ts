import { ROOT_CONTEXT, SpanKind, SpanStatusCode, trace } from "@opentelemetry/api";
import { ExportResultCode, W3CTraceContextPropagator } from "@opentelemetry/core";
import { OTLPTraceExporter as GrpcExporter } from "@opentelemetry/exporter-trace-otlp-grpc";
import { OTLPTraceExporter as JsonExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { OTLPTraceExporter as ProtobufExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { defaultResource, detectResources, envDetector, resourceFromAttributes } from "@opentelemetry/resources";
import { BasicTracerProvider, BatchSpanProcessor, type SpanExporter } from "@opentelemetry/sdk-trace-base";
import { messageOf, type PuzzledError, type StatusName } from "@puzzled/runtime";
import type { Logger } from "pino";
import { type Call, metadataValue, withMetadata } from "../wire/call.js";
import { codeNumber } from "../wire/status.js";
import type { TraceExport } from "./trace-export.js";

export interface Tracer {
  /** Starts the call's span, and names it as the parent in the metadata that is passed on. */
  start(call: Call): { traceId: string; end(error: PuzzledError | undefined): void };
  shutdown(): Promise<void>;
}

const EXPORTERS = { "http/json": JsonExporter, "http/protobuf": ProtobufExporter, grpc: GrpcExporter };

/** The codes that OpenTelemetry's gRPC conventions count as a server's errors. The others are the caller's. */
const SERVER_ERRORS: StatusName[] = [
  "UNKNOWN",
  "DEADLINE_EXCEEDED",
  "UNIMPLEMENTED",
  "INTERNAL",
  "UNAVAILABLE",
  "DATA_LOSS",
];

/** Logs when exports start to fail and when they work again, which the SDK keeps to itself. */
function loggingFailures(exporter: SpanExporter, log: Logger): SpanExporter {
  let isFailing = false;
  return {
    export(spans, done) {
      exporter.export(spans, (result) => {
        const failed = result.code === ExportResultCode.FAILED;
        if (failed && !isFailing) log.warn({ error: messageOf(result.error) }, "the trace collector cannot be reached");
        if (!failed && isFailing) log.info("the trace collector takes spans again");
        isFailing = failed;
        done(result);
      });
    },
    shutdown: () => exporter.shutdown(),
  };
}

/** Sends a span for each call to an OTLP collector. */
export function createTracer(serviceName: string, { url, protocol }: TraceExport, log: Logger): Tracer {
  const provider = new BasicTracerProvider({
    resource: defaultResource()
      .merge(resourceFromAttributes({ "service.name": serviceName }))
      .merge(detectResources({ detectors: [envDetector] })),
    spanProcessors: [new BatchSpanProcessor(loggingFailures(new EXPORTERS[protocol]({ url }), log))],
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
          if (error && SERVER_ERRORS.includes(error.code))
            span.setStatus({ code: SpanStatusCode.ERROR, message: error.reason });
          span.end();
        },
      };
    },
    shutdown: () => provider.shutdown(),
  };
}
