import { Stop, toPuzzledError, withFlags } from "@puzzled/runtime";
import { note } from "./terminal.js";

export const EXIT = { answered: 0, noAnswer: 1, badInput: 2, serverFailed: 3, interrupted: 130 } as const;

/** Says on standard error that there is no solution, or none in time, and makes the exit status 1. */
export function noAnswer(why: string): void {
  note(why);
  process.exitCode ??= EXIT.noAnswer;
}

/** Prints a failure without its stack, and returns the exit status that goes with it. */
export function reportFailure(failure: unknown): number {
  const error = toPuzzledError(failure);
  if (process.exitCode === EXIT.interrupted && error.code === "CANCELLED") return EXIT.interrupted;
  note(`error: ${withFlags(error.message)}`);
  if (process.env.PUZZLED_DEBUG && error.cause instanceof Error) note(error.cause.stack ?? "");
  return ["INVALID_ARGUMENT", "FAILED_PRECONDITION", "NOT_FOUND"].includes(error.code)
    ? EXIT.badInput
    : EXIT.serverFailed;
}

let interrupt: Stop | undefined;

/** Exits through `process.exit` on a signal, so that "exit" listeners can clean up. */
export function exitOnSignals(): void {
  if (process.listenerCount("SIGINT") > 0) return;
  process.on("SIGTERM", () => process.exit(143));
  process.on("SIGINT", () => {
    if (!interrupt || interrupt.requested) process.exit(EXIT.interrupted);
    process.exitCode = EXIT.interrupted;
    interrupt.request();
  });
}

/**
 * Makes a first Ctrl-C set off the stop that is returned, so that the best result so far can be
 * printed, and a second one exit. The work must yield to the event loop for either to be seen.
 */
export function stopOnInterrupt(): Stop {
  exitOnSignals();
  interrupt ??= new Stop();
  return interrupt;
}
