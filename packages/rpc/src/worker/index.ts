import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import type { DescMessage, DescService } from "@bufbuild/protobuf";
import { packError, Stop } from "@puzzled/runtime";
import type { CallContext, Handlers, Stream } from "../service/definition.js";
import { Reservation } from "../service/memory.js";
import { mapStream, single } from "../service/methods.js";
import { CANCELLED } from "../wire/call.js";
import { callEncoded } from "../wire/codec.js";
import { decodedBytes } from "../wire/decoded-size.js";
import { handOver } from "../wire/transfer.js";
import { PortStream } from "./port-stream.js";
import type { Task, TaskResult } from "./task.js";
import { runTrial } from "./trial.js";

export type { Task, TaskResult };

/** The worker collects garbage after a call that reserved more than this. */
const COLLECT_AFTER_BYTES = 64 * 2 ** 20;
/** A request this small is decoded without first measuring what it will take. */
const UNMEASURED_BYTES = 16 * 2 ** 10;

/** An idle thread never collects, and would keep a finished call's arrays though their reservation is gone. */
function collectGarbage(): void {
  setFlagsFromString("--expose-gc");
  runInNewContext("gc")();
}

/** Before each request is decoded, reserves enough for the largest decoded request so far. */
function withRoomToDecode(requests: Stream<Uint8Array>, schema: DescMessage, memory: Reservation): Stream<Uint8Array> {
  let largest = 0;
  return mapStream(requests, (request) => {
    const bytes = request.length > UNMEASURED_BYTES ? decodedBytes(schema, request) : 0;
    if (bytes > largest) memory.reserve(bytes - largest);
    largest = Math.max(largest, bytes);
    return request;
  });
}

/** The default export of a service's worker module. Messages are decoded and encoded here too. */
export function runOnWorker<S extends DescService, L>(
  service: S,
  handlers: Handlers<S, L>,
): (task: Task) => Promise<TaskResult> {
  return async (task) => {
    const memory = new Reservation(task.memory);
    const context: CallContext<unknown> = {
      stop: new Stop(task.stop),
      deadline: task.deadline,
      shutdown: new Stop(task.shutdown),
      limits: task.limits,
      threads: task.threads,
      reserve: (bytes) => memory.reserve(bytes),
    };
    const stream = task.port && new PortStream(task.port);
    task.port?.once("close", () => stream?.close(CANCELLED));
    try {
      const method = service.method[task.method];
      if (task.trial && task.request)
        return { responses: await runTrial(handlers, method, task.request, task.limits, task.trial) };
      const requests = withRoomToDecode(
        task.request ? [task.request] : (stream?.receive() ?? []),
        method.input,
        memory,
      );
      const responses = callEncoded(handlers, { method, requests }, context);
      if (!stream) return { responses: [await single(responses)] };
      await stream.send(mapStream(responses, handOver));
      return {};
    } catch (error) {
      return { error: packError(error) };
    } finally {
      stream?.end();
      if (memory.bytes > COLLECT_AFTER_BYTES) setImmediate(collectGarbage);
    }
  };
}
