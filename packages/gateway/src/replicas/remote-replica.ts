import { type DescMethod, type DescService, fromBinary } from "@bufbuild/protobuf";
import { Health } from "@puzzled/api/gateway";
import { HealthCheckResponse_ServingStatus, Health as HealthService } from "@puzzled/api/gen/grpc/health/v1/health";
import {
  BACKEND_TOKEN_REFUSED,
  type Call,
  CallController,
  Channel,
  type ClientTls,
  encode,
  HEALTH_HEADERS,
  isBrokenConnection,
  type Metadata,
  metadataValue,
  untilAborted,
} from "@puzzled/rpc/server";
import { single } from "@puzzled/rpc/service";
import { PuzzledError, toPuzzledError } from "@puzzled/runtime";
import { Coalescer } from "./coalescer.js";
import { Replica } from "./replica.js";

const CHECK_TIMEOUT_MS = 3000;

export const REPLICA_LOST = "REPLICA_LOST";

/** How the gateway reaches its replicas. */
export interface BackendSecurity {
  credentials?: ClientTls;
  /** The name that their certificates must bear. Default: the name that they were found by. */
  serverName?: string;
  token?: string;
}

/** A unary call that the gateway makes for itself, and nobody cancels. */
function ownCall(
  method: DescMethod,
  request: Uint8Array,
  metadata: Metadata,
  timeoutMs = Number.POSITIVE_INFINITY,
): Call {
  const signal = new CallController();
  return {
    method,
    requests: [request],
    signal,
    deadline: Date.now() + timeoutMs,
    metadata,
    responseHeaders: [],
    responseTrailers: [],
  };
}

export class RemoteReplica extends Replica {
  private readonly channel: Channel;
  private readonly authorization: Metadata;
  private checking: Promise<void> | undefined;
  private silentChecks = 0;
  private takesCoalesced = false;
  private readonly coalescer = new Coalescer((method, request) =>
    single(this.channel.invoke(ownCall(method, request, this.authorization))),
  );

  constructor(
    address: string,
    private readonly service: DescService,
    private readonly security: BackendSecurity,
    private readonly onHealthChange: (replica: Replica) => void,
  ) {
    super(address);
    this.channel = this.connect();
    this.authorization = security.token ? [["authorization", `Bearer ${security.token}`]] : [];
  }

  private connect(): Channel {
    const { credentials, serverName } = this.security;
    return new Channel(this.address, credentials && { ...credentials, serverName }, {
      // The forwarder makes the retries, on another replica.
      "grpc.enable_retries": 0,
      "grpc.enable_http_proxy": 0,
      "grpc.service_config_disable_resolution": 1,
      "grpc.initial_reconnect_backoff_ms": 100,
      "grpc.max_reconnect_backoff_ms": 500,
      "grpc.dns_min_time_between_resolutions_ms": 1000,
    });
  }

  protected async *send(call: Call): AsyncGenerator<Uint8Array> {
    try {
      const response = this.takesCoalesced ? await untilAborted(call.signal, this.coalescer.try(call)) : undefined;
      if (response) yield response;
      else yield* this.channel.invoke({ ...call, metadata: [...call.metadata, ...this.authorization] });
    } catch (error) {
      if (error instanceof PuzzledError && error.code === "UNAUTHENTICATED") throw this.tokenRefused();
      if (!isBrokenConnection(error)) throw error;
      this.setHealth(Health.UNREACHABLE, error.message);
      throw this.lost(error.message);
    }
  }

  /** The token that a replica judges is the gateway's, so the caller is not at fault. */
  private tokenRefused(): PuzzledError {
    const fault = this.security.token
      ? "refused the gateway's --backend-token"
      : "needs a token, and the gateway has no --backend-token";
    return new PuzzledError("UNAVAILABLE", BACKEND_TOKEN_REFUSED, `the replica at ${this.address} ${fault}`);
  }

  private lost(cause: string): PuzzledError {
    return new PuzzledError("UNAVAILABLE", REPLICA_LOST, `the replica at ${this.address} was lost: ${cause}`);
  }

  check(backlog = 0): Promise<void> {
    this.checking ??= this.askHealth(backlog).finally(() => {
      this.checking = undefined;
    });
    return this.checking;
  }

  private async askHealth(backlog: number): Promise<void> {
    const method = HealthService.method.check;
    const metadata: Metadata = backlog > 0 ? [[HEALTH_HEADERS.backlog, String(backlog)]] : [];
    const call = ownCall(method, encode(method.input, { service: this.service.typeName }), metadata, CHECK_TIMEOUT_MS);
    const ownBefore = this.activeCalls;
    try {
      const { status } = fromBinary(method.output, await single(this.channel.invoke(call)));
      const reported = (name: string): number => Number(metadataValue(call.responseHeaders, name)) || 0;
      const workers = reported(HEALTH_HEADERS.workers);
      this.capacity = workers > 0 ? { workers, maxQueuedCalls: reported(HEALTH_HEADERS.maxQueuedCalls) } : undefined;
      this.othersCalls = Math.max(0, reported(HEALTH_HEADERS.load) - Math.max(ownBefore, this.activeCalls));
      this.takesCoalesced = reported(HEALTH_HEADERS.coalescing) > 0;
      this.silentChecks = 0;
      this.setHealth(status === HealthCheckResponse_ServingStatus.SERVING ? Health.SERVING : Health.NOT_SERVING);
    } catch (failure) {
      const { code, message } = toPuzzledError(failure);
      this.silentChecks = code === "DEADLINE_EXCEEDED" ? this.silentChecks + 1 : 0;
      // A server with no health service has still answered. A single timeout may only mean a busy machine.
      if (code === "UNIMPLEMENTED") this.setHealth(Health.SERVING);
      else if (this.silentChecks !== 1 || this.health !== Health.SERVING) this.setHealth(Health.UNREACHABLE, message);
    }
  }

  private setHealth(health: Health, detail = ""): void {
    const changed = health !== this.health;
    this.health = health;
    this.detail = detail;
    if (changed) this.onHealthChange(this);
  }

  close(): void {
    this.channel.close(this.lost("the gateway is closing"));
  }
}
