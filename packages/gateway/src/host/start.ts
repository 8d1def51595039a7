import { fileURLToPath } from "node:url";
import { openStore, startJobs } from "@puzzled/jobs";
import { limitsOf } from "@puzzled/rpc/flags";
import { type Front, type Host, serve } from "@puzzled/rpc/host";
import { Certificates } from "@puzzled/rpc/server";
import type { AnyService } from "@puzzled/rpc/service";
import { settingsLines } from "@puzzled/text";
import { createGateway, type Gateway, SERVICE_NAMES } from "../gateway.js";
import { httpListener } from "../http/listener.js";
import { GATEWAY_LIMITS } from "../limits.js";
import { checkGatewaySettings, type GatewayHostOptions } from "./settings.js";

const DEFAULT_HTTP_PORT = 8080;

function startGateway(options: GatewayHostOptions, { services, telemetry }: Host): Gateway {
  const files = { ca: options.backendCa, cert: options.backendCert, key: options.backendKey };
  return createGateway({
    backends: Object.fromEntries(
      SERVICE_NAMES.map((name) => [name, services.find(({ definition }) => definition.name === name) ?? options[name]]),
    ),
    limits: limitsOf(GATEWAY_LIMITS, options),
    security: {
      credentials: files.ca ? new Certificates(files, telemetry.log).channelCredentials() : undefined,
      serverName: options.backendServerName,
      token: options.backendToken,
    },
    spoolFolder: options.spoolDir,
    telemetry,
  });
}

async function startFront(options: GatewayHostOptions, host: Host, hasGateway: boolean): Promise<Front> {
  const store = hasGateway ? await openStore(options) : undefined;
  const gateway = hasGateway ? startGateway(options, host) : undefined;
  await gateway?.ready();
  const limits = limitsOf(GATEWAY_LIMITS, options);
  const jobs = store && gateway && startJobs({ store, limits, solvers: gateway.solvers, telemetry: host.telemetry });
  const { allowedHosts = [], corsOrigins = [], httpPort = gateway ? DEFAULT_HTTP_PORT : "off" } = options;
  const isSecured = Boolean(options.token || options.tokenFile || options.tlsCert);
  const pageFolder = gateway && fileURLToPath(new URL("./web/", import.meta.url));
  return {
    routes: gateway && jobs ? [...gateway.routes, jobs.route] : host.services,
    httpPort: httpPort === "off" ? undefined : httpPort,
    http: (router) => httpListener(router, { host: options.host, allowedHosts, corsOrigins, isSecured, pageFolder }),
    drain: () => void jobs?.drain(),
    async close() {
      await jobs?.close();
      gateway?.close();
    },
  };
}

/** Serves `services` until a signal: behind a gateway, or else directly, with an HTTP port only if it is asked for. */
export function serveWithFront(
  { name, services, hasGateway }: { name: string; services: AnyService[]; hasGateway: boolean },
  options: GatewayHostOptions,
): Promise<void> {
  checkGatewaySettings(options);
  return serve(
    { name, services, readLines: settingsLines, startFront: (host) => startFront(options, host, hasGateway) },
    options,
  );
}
