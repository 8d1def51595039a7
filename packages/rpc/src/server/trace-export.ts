import { InputError, quote } from "@puzzled/runtime";

const PROTOCOLS = ["http/json", "http/protobuf", "grpc"] as const;

/** Where spans are sent, and how. */
export interface TraceExport {
  url: string;
  protocol: (typeof PROTOCOLS)[number];
}

/** Reads OpenTelemetry's standard variables, over which `endpoint` wins. Returns nothing if tracing is off. */
export function traceExportOf(endpoint: string | undefined, env: NodeJS.ProcessEnv): TraceExport | undefined {
  if (env.OTEL_SDK_DISABLED?.trim().toLowerCase() === "true" || env.OTEL_TRACES_EXPORTER === "none") return undefined;
  const tracesUrl = endpoint ? undefined : env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT;
  const url = endpoint || tracesUrl || env.OTEL_EXPORTER_OTLP_ENDPOINT;
  if (!url) return undefined;
  const asked = env.OTEL_EXPORTER_OTLP_TRACES_PROTOCOL || env.OTEL_EXPORTER_OTLP_PROTOCOL || "http/json";
  const protocol = PROTOCOLS.find((known) => known === asked);
  if (!protocol) {
    throw new InputError(
      "BAD_SETTING",
      `the OTLP protocol is ${quote(asked)}; expected one of ${PROTOCOLS.join(", ")}`,
    );
  }
  if (!URL.canParse(url) && protocol !== "grpc") {
    throw new InputError(
      "BAD_SETTING",
      `the OTLP endpoint is ${quote(url)}; expected a URL such as http://collector:4318`,
    );
  }
  // The variable for traces alone is a whole URL. Over HTTP, the others are bases to which each signal adds its path.
  const isWhole = Boolean(tracesUrl) || protocol === "grpc";
  return { url: isWhole ? url : `${url.replace(/\/+(v1\/traces)?$/, "")}/v1/traces`, protocol };
}
