import { JobService } from "@puzzled/api/jobs";
import type { Client } from "@puzzled/rpc/service";
import { type Command, Option } from "commander";
import { labels } from "../shared/detach-options.js";
import { addExamples, addSearchOptions, addServerOptions, type CommonOptions, wholeNumber } from "../shared/index.js";
import { remoteClient } from "../shared/remote.js";
import { cancel, KIND_NAMES, type ListOptions, list, STATE_NAMES, show } from "./inspect.js";
import { type WatchOptions, watch } from "./watch.js";

const DEFAULT_SERVER = "127.0.0.1:50051";

function jobsOf(options: CommonOptions): Client<typeof JobService> {
  return remoteClient(JobService, options.server ?? DEFAULT_SERVER, options);
}

export function addCommands(group: Command): void {
  function define(usage: string, description: string, ...examples: string[]): Command {
    const command = addServerOptions(
      group.command(usage).description(description),
      `the gateway (default: ${DEFAULT_SERVER})`,
    );
    return addExamples(command, ...examples.map((example) => `puzzled job ${command.name()} ${example}`));
  }

  addSearchOptions(define("list", "list your jobs, newest first", "--state running --label team=print"), "json")
    .addOption(new Option("--state <state>", "only jobs in this state").choices([...STATE_NAMES.values()]))
    .addOption(new Option("--kind <kind>", "only jobs of this kind").choices([...KIND_NAMES.values()]))
    .option("--label <key=value>", "only jobs with this label; repeatable", labels)
    .option("--limit <n>", "the most jobs to list (default: all)", wholeNumber(1))
    .action((options: ListOptions) => list(jobsOf(options), options));

  addSearchOptions(define("show <id>", "show a job's state, progress and best solution", "ID --json"), "json").action(
    (id: string, options: CommonOptions) => show(jobsOf(options), id, options),
  );

  const description = "follow a job from its start to its end, and answer as the command that made it would";
  addSearchOptions(define("watch <id>", description, "ID --out picture.png --placements placements.csv"), "json")
    .option("-o, --out <picture>", "write the picture")
    .option("--placements <file>", "write where each piece goes, as CSV; - for standard output")
    .action((id: string, options: WatchOptions) => watch(jobsOf(options), id, options));

  define("cancel <id>", "stop a job, and keep what it has found", "ID").action((id: string, options: CommonOptions) =>
    cancel(jobsOf(options), id),
  );

  define("delete <id>", "remove a job, its input and its events", "ID").action(
    async (id: string, options: CommonOptions) => {
      await jobsOf(options).delete({ id });
    },
  );
}
