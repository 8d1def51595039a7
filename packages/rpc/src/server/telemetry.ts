import { randomUUID } from "node:crypto";
import type { DescMethod } from "@bufbuild/protobuf";
import type { PuzzledError } from "@puzzled/runtime";
import { type DestinationStream, destination, type Logger, pino, stdTimeFunctions } from "pino";
import { type Call, metadataValue, withMetadata } from "../wire/call.js";
import { statusMessage } from "../wire/status.js";
import { callerOf } from "./callers.js";
import { Metrics } from "./metrics.js";
import { traceExportOf } from "./trace-export.js";
import type { Tracer } from "./tracing.js";

export const REQUEST_ID = "x-request-id";

export interface TelemetrySettings {
  logLevel: string;
  /** The base URL of an OTLP collector. Default: the one that OpenTelemetry's variables name, or no tracing. */
  otlpEndpoint?: string;
}

const LOG_BATCH_MS = 20;

/** Writes lines in batches, and the last ones at exit. A write for each call would cost a busy server a tenth of its time. */
function batchedStderr(): DestinationStream {
  const stderr = destination(2);
  const lines: string[] = [];
  function flush(): void {
    process.off("exit", flush);
    stderr.write(lines.splice(0).join(""));
  }
  return {
    write(line) {
      if (lines.push(line) > 1) return;
      setTimeout(flush, LOG_BATCH_MS);
      process.on("exit", flush);
    },
  };
}

/** A line's `time` field. Under load, many lines share a millisecond, and formatting it is slow. */
function cachedIsoTime(): () => string {
  let [formattedAt, field] = [0, ""];
  return () => {
    if (Date.now() !== formattedAt) [formattedAt, field] = [Date.now(), stdTimeFunctions.isoTime()];
    return field;
  };
}

/** What the calls of one method, caller and outcome share. The logger has their common fields already written out. */
interface CallSeries {
  log: Logger;
  record(seconds: number): void;
}

/** A server's logs, metrics and traces. */
export class Telemetry {
  readonly metrics = new Metrics();
  private readonly series = new Map<DescMethod, Map<string, CallSeries>>();

  private constructor(
    readonly log: Logger,
    private readonly tracer: Tracer | undefined,
  ) {}

  static async create(name: string, { logLevel, otlpEndpoint }: TelemetrySettings): Promise<Telemetry> {
    const options = {
      name,
      level: logLevel,
      timestamp: cachedIsoTime(),
      formatters: { level: (level: string) => ({ level }) },
    };
    const log = pino(options, batchedStderr());
    const collector = traceExportOf(otlpEndpoint, process.env);
    return new Telemetry(log, collector && (await import("./tracing.js")).createTracer(name, collector, log));
  }

  /** Gives the call a request id, and returns the function that records its end. */
  observe(call: Call, peer: string): (error: PuzzledError | undefined) => void {
    const start = performance.now();
    const offered = metadataValue(call.metadata, REQUEST_ID);
    const requestId = offered && offered.length <= 128 ? offered : randomUUID();
    call.metadata = withMetadata(call.metadata, REQUEST_ID, requestId);
    call.responseHeaders.push([REQUEST_ID, requestId]);
    const span = this.tracer?.start(call);
    return (error) => {
      const milliseconds = performance.now() - start;
      const code = error?.code ?? "OK";
      const { log, record } = this.seriesOf(call, code);
      span?.end(error);
      record(milliseconds / 1000);
      const entry = {
        requestId,
        traceId: span?.traceId,
        peer,
        caller: call.caller,
        reason: error?.reason,
        error: error && statusMessage(error),
        ms: Math.round(milliseconds * 10) / 10,
      };
      if (code === "INTERNAL") log.error({ ...entry, err: error?.cause }, "call");
      else log.info(entry, "call");
    };
  }

  private seriesOf(call: Call, code: string): CallSeries {
    const caller = this.metrics.callerLabel(callerOf(call));
    const key = `${code} ${caller}`;
    const known = this.series.get(call.method)?.get(key);
    if (known) return known;
    const [service, method] = [call.method.parent.typeName, call.method.name];
    const series = {
      log: this.log.child({ service, method, code }),
      record: this.metrics.callRecorder(service, method, code, caller),
    };
    this.series.set(call.method, (this.series.get(call.method) ?? new Map()).set(key, series));
    return series;
  }

  async close(): Promise<void> {
    await this.tracer?.shutdown().catch((err) => this.log.warn({ err }, "the last spans could not be sent"));
  }
}
