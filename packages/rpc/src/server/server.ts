import { once } from "node:events";
import { createServer as createHttpServer, type Server as HttpServer, type RequestListener } from "node:http";
import { createServer as createHttpsServer } from "node:https";
import { type AddressInfo, createServer as createTcpServer, type Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { logVerbosity, ServerCredentials, setLogVerbosity } from "@grpc/grpc-js";
import { InputError, messageOf, PuzzledError } from "@puzzled/runtime";
import type { MemoryBudget } from "../service/memory.js";
import { isLoopback, joinHostPort } from "../wire/addresses.js";
import { adminListener } from "./admin.js";
import { Certificates } from "./certificates.js";
import { coalescingRoute } from "./coalescing.js";
import { GrpcServer } from "./grpc-server.js";
import { healthRoute } from "./health.js";
import { reflectionRoutes } from "./reflection.js";
import { type Route, Router } from "./router.js";
import type { ServerSettings } from "./settings.js";
import type { Telemetry } from "./telemetry.js";
import { Tokens } from "./tokens.js";

/** After the grace period, how long the last statuses have to leave before the sockets are closed. */
const STATUS_FLUSH_MS = 250;
/** After the grace period, how long a search has to return its best solution so far. */
const WRAP_UP_MS = 750;
/** Longer than balancers keep an idle connection (60 s is usual, 600 s the most), so none reuses one as it closes. */
const HTTP_IDLE_MS = 620_000;

export interface ServerParts {
  routes: Route[];
  settings: ServerSettings;
  telemetry: Telemetry;
  memory: MemoryBudget;
  /** What answers on the HTTP port, if the settings ask for one. */
  http?(router: Router): RequestListener;
}

/** A process's gRPC, HTTP and admin ports, from listening to a graceful end. */
export class PuzzledServer {
  /** HOST:PORT for gRPC, and base URLs for the others. */
  readonly addresses: { grpc: string; http?: string; admin?: string } = { grpc: "" };
  private isDraining = false;
  private readonly router: Router;
  private readonly grpc: GrpcServer;
  private readonly certificates: Certificates | undefined;
  private http: HttpServer | undefined;
  private admin: HttpServer | undefined;
  private readonly httpSockets = new Set<Socket>();

  private constructor(private readonly parts: ServerParts) {
    const { routes, settings, telemetry } = parts;
    const health = healthRoute(routes, () => this.isDraining);
    const reflection = reflectionRoutes([...routes, health].map(({ service }) => service));
    const coalescing = routes.some(({ tryAtOnce }) => tryAtOnce) ? [coalescingRoute(routes, telemetry)] : [];
    const options = { ...settings, tokens: new Tokens(settings.tokens), telemetry, memory: parts.memory };
    this.router = new Router([...routes, health, ...reflection, ...coalescing], options);
    this.grpc = new GrpcServer(this.router, parts.memory);
    const files = { cert: settings.tlsCert, key: settings.tlsKey, ca: settings.tlsClientCa };
    this.certificates = files.cert ? new Certificates(files, telemetry.log) : undefined;
  }

  static async start(parts: ServerParts): Promise<PuzzledServer> {
    // grpc-js's own log lines are not JSON, and each failure that they report also reaches us as an error.
    if (!process.env.GRPC_VERBOSITY) setLogVerbosity(logVerbosity.NONE);
    const server = new PuzzledServer(parts);
    try {
      await server.listen();
    } catch (error) {
      server.destroy();
      throw error;
    }
    return server;
  }

  private async listen(): Promise<void> {
    const { settings, telemetry, http } = this.parts;
    const { port, httpPort, adminPort } = settings;
    const host = await usableHost(settings.host);
    const adminHost = await usableHost(settings.adminHost ?? host);
    const credentials = this.certificates?.serverCredentials() ?? ServerCredentials.createInsecure();
    const bound = await this.grpc.bind(joinHostPort(host, port), credentials).catch(cannotListen(host, port, "--port"));
    this.addresses.grpc = joinHostPort(host, bound);
    if (httpPort !== undefined && http) {
      this.http = this.createHttpServer(http(this.router));
      this.http.on(this.certificates ? "secureConnection" : "connection", (socket: Socket) => {
        this.httpSockets.add(socket.once("close", () => this.httpSockets.delete(socket)));
      });
      this.addresses.http = `${this.certificates ? "https" : "http"}://${await listenOn(this.http, host, httpPort, "--http-port")}`;
    }
    if (adminPort !== undefined) {
      this.admin = createHttpServer(adminListener(telemetry.metrics, () => this.isDraining));
      this.addresses.admin = `http://${await listenOn(this.admin, adminHost, adminPort, "--admin-port")}`;
    }
    if (!isLoopback(host) && settings.tokens.length === 0 && !settings.tlsClientCa) {
      telemetry.log.warn(
        `listening on ${host} with no authentication: anyone who reaches it can call it (see --token and --tls-client-ca)`,
      );
    }
    telemetry.log.info(this.addresses, "listening");
  }

  private createHttpServer(listener: RequestListener): HttpServer {
    // Node's request timeout is off, since it would cut off a long upload that keeps moving. The stall limit ends one that stops.
    const options = { requestTimeout: 0, headersTimeout: 60_000, keepAliveTimeout: HTTP_IDLE_MS };
    const { certificates } = this;
    if (!certificates) return createHttpServer(options, listener);
    const requestCert = certificates.current.ca !== undefined;
    const server = createHttpsServer({ ...options, ...certificates.current, requestCert }, listener);
    certificates.onChange(() => server.setSecureContext(certificates.current));
    return server;
  }

  /**
   * Reports not serving, goes on taking calls for `drainSeconds` while balancers notice, then gives
   * running calls the grace period. Then searches return their best so far, and other calls fail with UNAVAILABLE.
   */
  async shutdown(drainSeconds = 0): Promise<void> {
    this.isDraining = true;
    await sleep(drainSeconds * 1000);
    const sweeper = setInterval(() => this.closeIdleConnections(), 50);
    const closed = Promise.all([this.grpc.close(), this.http && once(this.http.close(), "close")]);
    const within = (ms: number): Promise<unknown> => Promise.race([closed, sleep(ms, undefined, { ref: false })]);
    await within(this.parts.settings.graceSeconds * 1000);
    for (const route of this.parts.routes) route.wrapUp?.();
    await within(WRAP_UP_MS);
    this.router.abortAll(
      new PuzzledError("UNAVAILABLE", "SHUTTING_DOWN", "the server shut down before the call ended"),
    );
    await within(STATUS_FLUSH_MS);
    clearInterval(sweeper);
    this.destroy();
  }

  private closeIdleConnections(): void {
    this.http?.closeIdleConnections();
    // Node does not count as idle a connection that a browser opened in advance, and never used.
    for (const socket of this.httpSockets) if (socket.bytesRead === 0) socket.destroy();
  }

  /** Closes every port and connection at once. */
  destroy(): void {
    this.isDraining = true;
    this.grpc.destroy();
    this.http?.close().closeAllConnections();
    this.admin?.close().closeAllConnections();
    this.certificates?.close();
  }
}

/** `::` means every address of both IP versions, and so every IPv4 address on a machine that has no IPv6. */
async function usableHost(host: string): Promise<string> {
  if (host !== "::") return host;
  const trial = createTcpServer().listen(0, host);
  return once(trial, "listening")
    .then(
      () => host,
      () => "0.0.0.0",
    )
    .finally(() => trial.close());
}

function cannotListen(host: string, port: number, flag: string): (error: unknown) => never {
  return (error) => {
    const cause = messageOf(error).includes("EADDRINUSE")
      ? `the port is in use; choose another with ${flag}`
      : messageOf(error);
    throw new InputError("CANNOT_LISTEN", `cannot listen on ${joinHostPort(host, port)}: ${cause}`);
  };
}

async function listenOn(server: HttpServer, host: string, port: number, flag: string): Promise<string> {
  await once(server.listen(port, host), "listening").catch(cannotListen(host, port, flag));
  return joinHostPort(host, (server.address() as AddressInfo).port);
}
