import { accessSync, constants, statSync } from "node:fs";
import { hostName, listOf, matching, setting } from "@puzzled/rpc/flags";
import { badSetting, checkNeeds, checkToken, type FlagGroups, type HostOptions, port } from "@puzzled/rpc/host";
import { fileError, messageOf } from "@puzzled/runtime";
import { InvalidArgumentError } from "commander";
import { SERVICE_NAMES, type ServiceName } from "../gateway.js";
import { parseTargets, type Target } from "../replicas/targets.js";

/** The flags of a server that may have a gateway or an HTTP port. */
export interface GatewayHostOptions extends HostOptions, Partial<Record<ServiceName, Target[]>> {
  httpPort?: number | "off";
  allowedHosts?: string[];
  corsOrigins?: string[];
  backendCa?: string;
  backendCert?: string;
  backendKey?: string;
  backendServerName?: string;
  backendToken?: string;
  spoolDir?: string;
  dataDir: string;
  databaseUrl?: string;
  bucket?: string;
}

function targets(text: string): Target[] {
  try {
    return parseTargets(text);
  } catch (error) {
    throw new InvalidArgumentError(`It ${messageOf(error).replace("found", "has")}.`);
  }
}

const origin = matching(/^(\*|https?:\/\/[^/\s]+)$/, "origins such as https://app.example.com, with no path, or *");

export function gatewayFlags(): FlagGroups {
  return {
    "Listening:": [
      setting(
        "--http-port <n|off>",
        "the port for JSON, Connect, gRPC-Web and the page (default: 8080, or off for one service)",
      ).argParser((text) => (text === "off" ? text : port(text))),
    ],
    "Security:": [
      setting("--cors-origins <origins>", "other origins whose pages may call the HTTP port (default: none)").argParser(
        listOf(origin),
      ),
      setting(
        "--allowed-hosts <names>",
        "the Host names that the HTTP port accepts besides loopback's, or *",
      ).argParser(listOf((name) => (name === "*" ? name : hostName(name)))),
    ],
    "Replicas (gateway only):": [
      ...SERVICE_NAMES.map((name) =>
        setting(`--${name} <targets>`, "HOST:PORT[,HOST:PORT...] or dns:///NAME:PORT").argParser(targets),
      ),
      setting(
        "--spool-dir <folder>",
        "where uploads are kept to survive a lost replica (default: the temporary folder)",
      ),
      setting("--backend-ca <file>", "reach replicas over TLS, trusting this authority"),
      setting("--backend-cert <file>", "the certificate shown to replicas"),
      setting("--backend-key <file>", "its key"),
      setting("--backend-server-name <name>", "the name on replicas' certificates (default: the target's)").argParser(
        hostName,
      ),
      setting("--backend-token <token>", "the bearer token sent to replicas"),
    ],
    "Jobs (gateway only):": [
      setting("--data-dir <folder>", "where jobs are kept; it is made at the first job").default("puzzled-data"),
      setting("--database-url <url>", "keep the queue and the records in PostgreSQL, for several gateways to share"),
      setting(
        "--bucket <url>",
        "keep large inputs and events in s3://BUCKET or http[s]://HOST/BUCKET (default: --data-dir)",
      ),
    ],
  };
}

/** What the flags' own parsers cannot check. */
export function checkGatewaySettings(options: GatewayHostOptions): void {
  checkNeeds(options, [
    ["backendCert", "backendKey"],
    ["backendKey", "backendCert"],
    ["backendCert", "backendCa"],
    ["backendServerName", "backendCa"],
  ]);
  if (options.backendToken !== undefined) checkToken(options.backendToken, "--backend-token");
  if (options.spoolDir === undefined) return;
  try {
    if (!statSync(options.spoolDir).isDirectory()) throw badSetting("--spool-dir must be a folder");
    accessSync(options.spoolDir, constants.W_OK);
  } catch (error) {
    throw fileError("write", options.spoolDir, error);
  }
}
