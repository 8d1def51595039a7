/** The bearer token. It lives in memory only, so a reload forgets it. */
import { Code, ConnectError } from "@connectrpc/connect";

/** Asks the user for a token, giving the server's reason. Resolves with nothing if they decline. */
export type TokenPrompt = (reason: string) => Promise<string | undefined>;

let token: string | undefined;
let prompt: TokenPrompt | undefined;
let openQuestion: Promise<boolean> | undefined;

export function setTokenPrompt(ask: TokenPrompt): void {
  prompt = ask;
}

export function hasToken(): boolean {
  return token !== undefined;
}

export function authorize(headers: Headers): Headers {
  if (token !== undefined) headers.set("authorization", `Bearer ${token}`);
  return headers;
}

async function ask(reason: string): Promise<boolean> {
  const answer = await prompt?.(reason);
  openQuestion = undefined;
  token = answer ?? token;
  return answer !== undefined;
}

/** Runs `work`, and again after each token that the user gives. Calls refused together share one question. */
export async function withToken<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  for (;;) {
    const tried = token;
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof ConnectError && error.code === Code.Unauthenticated)) throw error;
      if (token === tried) {
        openQuestion ??= ask(error.rawMessage);
        if (!(await openQuestion)) throw error;
      }
      signal.throwIfAborted();
    }
  }
}
