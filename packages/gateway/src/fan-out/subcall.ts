import { setMaxListeners } from "node:events";
import type { DescMethod, MessageInitShape } from "@bufbuild/protobuf";
import type { CallStatusSchema } from "@puzzled/api/gateway";
import { CANCELLED, type Call, codeNumber, factsAsText, onAbort, statusMessage } from "@puzzled/rpc/server";
import type { PuzzledError } from "@puzzled/runtime";

/** The calls that a batch or a race makes to replicas. They share the parent call's deadline and metadata, and end with it. */
export class Subcalls {
  private readonly controller = new AbortController();
  private readonly stopListening: () => void;

  constructor(private readonly parent: Call) {
    setMaxListeners(0, this.controller.signal);
    this.stopListening = onAbort(parent.signal, (error) => this.controller.abort(error));
  }

  get signal(): AbortSignal {
    return this.controller.signal;
  }

  create(method: DescMethod, request: Uint8Array): Call {
    return {
      ...this.parent,
      method,
      requests: [request],
      signal: this.signal,
      responseHeaders: [],
      responseTrailers: [],
    };
  }

  cancel(): void {
    this.stopListening();
    this.controller.abort(CANCELLED);
  }
}

export function callStatus(error: PuzzledError | undefined): MessageInitShape<typeof CallStatusSchema> {
  if (!error) return {};
  return {
    code: codeNumber(error),
    reason: error.reason,
    message: statusMessage(error),
    metadata: factsAsText(error),
    retryAfterSeconds: (error.facts.retryAfterMs ?? 0) / 1000,
  };
}
