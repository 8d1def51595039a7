import { fromBinary } from "@bufbuild/protobuf";
import { CoalescingService } from "@puzzled/api/gen/coalescing/v1/coalescing";
import { type Call, encode, isBrokenConnection } from "@puzzled/rpc/server";

const METHOD = CoalescingService.method.tryCalls;
/** A full group of the largest calls stays within the 64 KB that a replica takes for this method. */
const MAX_GROUP_CALLS = 32;
const MAX_CALL_BYTES = 1500;

interface Pending {
  call: Call;
  request: Uint8Array;
  resolve(response: Uint8Array | undefined): void;
  reject(error: unknown): void;
}

/**
 * Sends the small unary calls that arrive in one turn of the event loop to a replica as one call, since a gRPC call costs
 * several times as much as a knight's distance. No call is delayed to fill a group, and a lone one is sent as usual.
 */
export class Coalescer {
  private readonly pending: Pending[] = [];

  constructor(private readonly send: (method: typeof METHOD, request: Uint8Array) => Promise<Uint8Array>) {}

  /** The call's response, or undefined if it must be made as an ordinary call. It throws only for a broken connection. */
  async try(call: Call): Promise<Uint8Array | undefined> {
    const { method, requests, metadata } = call;
    if (method.methodKind !== "unary" || !Array.isArray(requests)) return undefined;
    const [request]: Uint8Array[] = requests;
    const bytes = metadata.reduce((sum, [name, value]) => sum + name.length + value.length + 6, request.length);
    if (bytes > MAX_CALL_BYTES) return undefined;
    return await new Promise((resolve, reject) => {
      if (this.pending.push({ call, request, resolve, reject }) === 1) setImmediate(() => this.flush());
    });
  }

  private flush(): void {
    while (this.pending.length > 1) void this.sendGroup(this.pending.splice(0, MAX_GROUP_CALLS));
    this.pending.pop()?.resolve(undefined);
  }

  private async sendGroup(group: Pending[]): Promise<void> {
    const calls = group.map(({ call: { method, metadata }, request }) => ({
      service: method.parent.typeName,
      method: method.name,
      request,
      metadata: ([] as string[]).concat(...metadata),
    }));
    try {
      const { answers } = fromBinary(METHOD.output, await this.send(METHOD, encode(METHOD.input, { calls })));
      for (const [index, { resolve }] of group.entries()) resolve(answers[index]?.response);
    } catch (error) {
      for (const { resolve, reject } of group) {
        if (isBrokenConnection(error)) reject(error);
        else resolve(undefined);
      }
    }
  }
}
