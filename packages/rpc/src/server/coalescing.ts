import { CoalescingService, type UnaryCall } from "@puzzled/api/gen/coalescing/v1/coalescing";
import { now } from "@puzzled/runtime";
import type { Call, Metadata } from "../wire/call.js";
import { invokerOf } from "../wire/codec.js";
import { ANONYMOUS, forwardedCaller } from "./callers.js";
import type { IncomingCall, Route } from "./router.js";
import type { Telemetry } from "./telemetry.js";

/** Past either of these, the rest of a group's calls are left unanswered. */
const MAX_GROUP_MS = 10;
const MAX_GROUP_BYTES = 2 ** 20;

/** A replica's side of a gateway's coalesced calls. Each one that it answers is logged, counted and traced as usual. */
export function coalescingRoute(routes: Route[], telemetry: Telemetry): Route {
  async function answer(item: UnaryCall, group: IncomingCall): Promise<Uint8Array | undefined> {
    const route = routes.find(({ service }) => service.typeName === item.service);
    const method = route?.service.methods.find(({ name }) => name === item.method);
    if (!route?.tryAtOnce || method?.methodKind !== "unary") return undefined;
    const metadata: Metadata = [];
    for (let at = 1; at < item.metadata.length; at += 2) metadata.push([item.metadata[at - 1], item.metadata[at]]);
    const { signal, deadline, caller } = group;
    const call: Call = {
      method,
      requests: [],
      signal,
      deadline,
      caller,
      metadata,
      responseHeaders: [],
      responseTrailers: [],
    };
    if (caller === ANONYMOUS) call.caller = forwardedCaller(call) ?? ANONYMOUS;
    const record = telemetry.observe(call, group.peer);
    // An error is left to the ordinary call, which has a status to carry it.
    const [response] = (await route.tryAtOnce(method, item.request).catch(() => undefined)) ?? [];
    if (response) record(undefined);
    return response;
  }

  const invoke = invokerOf<typeof CoalescingService>({
    async tryCalls({ calls }, group) {
      const stopAt = now() + MAX_GROUP_MS;
      const answers: { response?: Uint8Array }[] = [];
      let bytes = 0;
      for (const item of calls) {
        const hasRoom = bytes < MAX_GROUP_BYTES && now() < stopAt;
        const response = hasRoom ? await answer(item, group as IncomingCall) : undefined;
        bytes += response?.length ?? 0;
        answers.push({ response });
      }
      return { answers };
    },
  });
  return { service: CoalescingService, invoke, access: "token" };
}
