// Who made a call, and the headers by which a gateway and its replicas share out their workers.
import { type Call, metadataValue } from "../wire/call.js";

/** The caller of a server with no tokens, and of a token with no name. */
export const ANONYMOUS = "anonymous";
export const CALLER_NAME = /^\w[\w.@-]{0,62}$/;

/** Request header: the caller on whose behalf a gateway calls. */
export const CALLER_HEADER = "puzzled-caller";
/** Request header: refuse with {@link NO_FREE_WORKER} in place of waiting, since the gateway holds the queue. */
export const NO_WAIT_HEADER = "puzzled-no-wait";
export const NO_FREE_WORKER = "NO_FREE_WORKER";

export function callerOf({ caller }: Pick<Call, "caller">): string {
  return caller ?? ANONYMOUS;
}

/** The caller that a gateway says it calls for, if the name is well formed. */
export function forwardedCaller({ metadata }: Call): string | undefined {
  const name = metadataValue(metadata, CALLER_HEADER);
  return name !== undefined && CALLER_NAME.test(name) ? name : undefined;
}
