import { Command, CommanderError } from "commander";
import { GROUPS, type GroupName } from "./groups.js";
import { EXIT, reportFailure } from "./shared/exit.js";
import { addExamples, hasExamples } from "./shared/options.js";
import { clearProgress, note, write } from "./shared/terminal.js";

/** Set by the bundler. */
declare const PUZZLED_VERSION: string;

/** Commander would take the square `-3,4` for a flag. It leaves an argument that starts with a space. */
function shieldNegatives(args: string[]): string[] {
  return args.map((arg) => (/^-\d+,/.test(arg) ? ` ${arg}` : arg));
}

function createProgram(commands: Partial<Record<GroupName, (group: Command) => void>>): Command {
  const program = new Command("puzzled")
    .description("Puzzle solvers, as commands and as gRPC services.")
    .version(PUZZLED_VERSION)
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ writeOut: write, writeErr: (text) => note(text.trimEnd()) });
  addExamples(program, ...Object.values(GROUPS).map(({ example }) => example));
  for (const [name, { summary, example }] of Object.entries(GROUPS)) {
    const group = program.command(name).description(summary);
    commands[name as GroupName]?.(group);
    if (!hasExamples(group)) addExamples(group, example);
  }
  return program;
}

/** Runs the command line with the given groups loaded, and ends the process. */
export async function run(commands: Partial<Record<GroupName, (group: Command) => void>>): Promise<void> {
  try {
    await createProgram(commands).parseAsync(shieldNegatives(process.argv.slice(2)), { from: "user" });
  } catch (error) {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? EXIT.answered : EXIT.badInput;
    else process.exitCode = reportFailure(error);
  }
  clearProgress();
  process.exit();
}
