import { setTimeout as sleep } from "node:timers/promises";
import { toPuzzledError } from "@puzzled/runtime";
import { note } from "../shared/index.js";

/** How long the gateway may be out of reach before the command gives up. The job goes on either way. */
const RECONNECT_SECONDS = 60;
/** The first call gets less, enough for a restart, since a gateway that has never answered may be a mistyped address. */
export const FIRST_CALL_SECONDS = 10;
const RETRY_MS = 500;

/** Paces the retries of a call while the gateway or its store is out of reach. */
export class Reconnection {
  private giveUpAt: number | undefined;

  constructor(private readonly seconds: number = RECONNECT_SECONDS) {}

  /** The gateway has answered, so the next outage gets the whole time again. */
  connected(): void {
    this.giveUpAt = undefined;
  }

  /** Waits until the call may be tried again. It throws the error if that would not help, or the time is up. */
  async after(error: unknown): Promise<void> {
    const failure = toPuzzledError(error);
    if (failure.code !== "UNAVAILABLE" && failure.reason !== "STALLED") throw failure;
    if (this.giveUpAt === undefined) note(`${failure.message}; trying again for ${this.seconds} s`);
    this.giveUpAt ??= Date.now() + 1000 * this.seconds;
    if (Date.now() > this.giveUpAt) throw failure;
    await sleep(RETRY_MS);
  }
}

export async function reconnecting<T>(call: () => Promise<T>, seconds?: number): Promise<T> {
  const reconnection = new Reconnection(seconds);
  for (;;) {
    try {
      return await call();
    } catch (error) {
      await reconnection.after(error);
    }
  }
}
