import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import type { DescService } from "@bufbuild/protobuf";
import { packError, Stop } from "../core/index.js";
import type { CallContext, Handlers } from "../service/definition.js";
import { Reservation } from "../service/memory.js";
import { single } from "../service/methods.js";
import { CANCELLED } from "../wire/call.js";
import { callEncoded } from "../wire/codec.js";
import { PortStream } from "./port-stream.js";
import type { Task, TaskResult } from "./task.js";

export type { Task, TaskResult };

/** A call that reserved more than this is followed by a collection. */
const COLLECT_AFTER_BYTES = 64 * 2 ** 20;

/** An idle thread never collects, and would keep a finished call's arrays though their reservation is gone. */
function collectGarbage(): void {
  setFlagsFromString("--expose-gc");
  runInNewContext("gc")();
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
      limits: task.limits,
      threads: task.threads,
      reserve: (bytes) => memory.reserve(bytes),
    };
    const stream = task.port && new PortStream(task.port);
    task.port?.once("close", () => stream?.close(CANCELLED));
    try {
      const requests = task.request ? [task.request] : (stream?.receive() ?? []);
      const responses = callEncoded(handlers, { method: service.method[task.method], requests }, context);
      if (!stream) return { response: await single(responses) };
      await stream.send(responses);
      return {};
    } catch (error) {
      return { error: packError(error) };
    } finally {
      stream?.end();
      if (memory.bytes > COLLECT_AFTER_BYTES) setImmediate(collectGarbage);
    }
  };
}
