import type { RunningServer } from "../../support/puzzled.js";
import { serve } from "../harness.js";

/** Runs `use` with a service and a gateway before it. Both log every call, as they do by default. */
export async function withPair<T>(
  service: string,
  use: (direct: RunningServer, gateway: RunningServer) => Promise<T>,
): Promise<T> {
  const flags = ["--admin-port", "0"];
  const direct = await serve([service, ...flags], {}, { keepLogs: false });
  const gateway = await serve(["gateway", `--${service}`, direct.address, ...flags], {}, { keepLogs: false });
  try {
    return await use(direct, gateway);
  } finally {
    await Promise.all([direct.stop("SIGKILL"), gateway.stop("SIGKILL")]);
  }
}
