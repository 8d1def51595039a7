import { PuzzledError } from "@puzzled/runtime";

/** The error with which an action refuses its input. Any other outcome fails the test. */
export function refusal(action: () => unknown): PuzzledError {
  try {
    action();
  } catch (error) {
    if (error instanceof PuzzledError && error.code === "INVALID_ARGUMENT") return error;
    throw error;
  }
  throw new Error("the input was accepted");
}

/** Whether an action accepts its input. It may refuse it, but any other error fails the test. */
export function accepts(action: () => unknown): boolean {
  try {
    action();
    return true;
  } catch (error) {
    if (error instanceof PuzzledError && error.code === "INVALID_ARGUMENT") return false;
    throw error;
  }
}
