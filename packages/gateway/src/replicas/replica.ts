import { Health } from "@puzzled/api/gateway";
import type { Call, Invoke, Route } from "@puzzled/rpc/server";

/** One process that runs a service, as the gateway sees it. */
export abstract class Replica {
  health: Health = Health.UNSPECIFIED;
  /** Why it is unreachable. */
  detail = "";
  activeCalls = 0;
  totalCalls = 0;
  /** Long calls that others had sent to it, as of its last health check. */
  protected othersCalls = 0;

  /** As it last reported. One that reports none keeps its own queue. */
  capacity: Route["capacity"];

  constructor(readonly address: string) {}

  get load(): number {
    return this.activeCalls + this.othersCalls;
  }

  /** The call counts as load from this moment, so the caller must go on to read the stream. */
  invoke(call: Call): AsyncGenerator<Uint8Array> {
    this.activeCalls++;
    this.totalCalls++;
    return this.counted(call);
  }

  private async *counted(call: Call): AsyncGenerator<Uint8Array> {
    try {
      yield* this.send(call);
    } finally {
      this.activeCalls--;
    }
  }

  protected abstract send(call: Call): ReturnType<Invoke>;

  /** Brings `health` up to date, and tells the replica its share of the calls that wait here. It never throws. */
  abstract check(backlog?: number): Promise<void>;

  /** Tells the replica that the gateway is about to close, which matters only if they share a process. */
  wrapUp(): void {}

  abstract close(): void;
}

/** A service in the gateway's own process. */
export class LocalReplica extends Replica {
  override health = Health.SERVING;

  constructor(private readonly route: Route) {
    super("in-process");
    this.capacity = route.capacity;
  }

  override wrapUp(): void {
    this.route.wrapUp?.();
  }

  protected send(call: Call): ReturnType<Invoke> {
    return this.route.invoke(call);
  }

  async check(): Promise<void> {}

  close(): void {}
}
