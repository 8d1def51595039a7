import { InputError } from "@puzzled/runtime";
import { type Command, InvalidArgumentError, Option } from "commander";
import type { ServerOptions } from "./options.js";

/** The flags that turn a solving command into a job. */
export interface DetachOptions extends ServerOptions {
  detach?: boolean;
  idempotencyKey?: string;
  priority?: number;
  label?: Record<string, string>;
}

/** A parser for a repeatable `KEY=VALUE`. */
export function labels(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, key, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (key === undefined) throw new InvalidArgumentError("Expected KEY=VALUE.");
  return { ...earlier, [key]: value };
}

function priority(text: string): number {
  if (/^[-+]?\d{1,9}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Expected a whole number, which may be negative.");
}

function checkUsage({
  detach,
  idempotencyKey,
  priority,
  label,
  out,
  placements,
  check,
}: DetachOptions & Record<string, unknown>): void {
  if (!detach && (idempotencyKey ?? priority ?? label) !== undefined)
    throw new InputError("USAGE", "--idempotency-key, --priority and --label describe a job, and need --detach");
  if (detach && (out ?? placements) !== undefined)
    throw new InputError("USAGE", "--detach writes no files; give --out and --placements to `puzzled job watch`");
  if (detach && check !== undefined)
    throw new InputError("USAGE", "--check does no search and answers at once, so it makes no job; leave out --detach");
}

export function addDetachOptions(command: Command): Command {
  const options = [
    new Option("--detach", "submit a job to the gateway at --server, and print its id"),
    new Option("--idempotency-key <key>", "if you have a job with this key already, print its id instead"),
    new Option("--priority <n>", "of your waiting jobs, the highest starts first (default: 0)").argParser(priority),
    new Option("--label <key=value>", "a label for `puzzled job list`; repeatable").argParser(labels),
  ];
  for (const option of options) command.addOption(option.helpGroup("As a job:"));
  return command.hook("preAction", () => checkUsage(command.opts()));
}
