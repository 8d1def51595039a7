import { Argument, type Command } from "commander";
import { addExamples } from "../shared/options.js";
import { type Role, serve } from "./serve.js";
import { SERVICE_NAMES } from "./services.js";
import { addSettings, type ServeOptions } from "./settings.js";

export function addCommands(group: Command): void {
  group
    .addArgument(
      new Argument("[part]", "serve only this (default: the gateway and all three services)").choices([
        ...SERVICE_NAMES,
        "gateway",
      ]),
    )
    .action((part: Role | undefined, options: ServeOptions) => serve(part ?? "all", options));
  addSettings(group);
  addExamples(
    group,
    "puzzled serve",
    "puzzled serve jigsaw --port 50052",
    "puzzled serve gateway --jigsaw localhost:50052,localhost:50053 --csp dns:///csp:50051",
  );
}
