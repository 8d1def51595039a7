import {
  type GatewayHostOptions,
  gatewayFlags,
  SERVICE_NAMES,
  type ServiceName,
  serveWithFront,
} from "@puzzled/gateway";
import { addSettings } from "@puzzled/rpc/host";
import { Argument, type Command } from "commander";
import { addExamples } from "../shared/options.js";
import { LIMIT_TABLES, SERVICES } from "./services.js";

export { LIMIT_TABLES };

/** With no part, the process runs the gateway and each service whose replicas are not named. */
function serve(part: ServiceName | "gateway" | undefined, options: GatewayHostOptions): Promise<void> {
  const hosted = SERVICE_NAMES.filter((name) => (part === undefined ? !options[name] : name === part));
  const services = hosted.map((name) => SERVICES[name]);
  return serveWithFront(
    { name: part ? `puzzled-${part}` : "puzzled", services, hasGateway: !part || part === "gateway" },
    options,
  );
}

export function addCommands(group: Command): void {
  group
    .addArgument(
      new Argument("[part]", "serve only this (default: the gateway and all three services)").choices([
        ...SERVICE_NAMES,
        "gateway",
      ]),
    )
    .action(serve);
  addSettings(group, LIMIT_TABLES, gatewayFlags());
  addExamples(
    group,
    "puzzled serve",
    "puzzled serve jigsaw --port 50052",
    "puzzled serve gateway --jigsaw localhost:50052,localhost:50053 --csp dns:///csp:50051",
  );
}
