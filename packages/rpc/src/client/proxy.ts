import { isIP } from "node:net";
import { isInRange, isLoopback, splitHostPort } from "../wire/addresses.js";

/** Whether one entry of NO_PROXY covers a server: `*`, a domain, an address or a range, with or without a port. */
function covers(entry: string, host: string, port: string | undefined): boolean {
  const pattern = splitHostPort(entry);
  if (pattern.port !== undefined && pattern.port !== port) return false;
  if (pattern.host === "*") return true;
  if (isIP(host)) return isInRange(host, pattern.host);
  return `.${host}`.endsWith(`.${pattern.host.replace(/^\*?\./, "")}`);
}

/** The environment variable whose proxy carries calls to `HOST:PORT`, or undefined if they go directly. */
export function proxyVariableFor(address: string, env: NodeJS.ProcessEnv = process.env): string | undefined {
  const { host, port } = splitHostPort(address);
  // A server that listens on every address prints 0.0.0.0 or [::], which also lead to this machine.
  if (isLoopback(host) || host === "0.0.0.0" || host === "::") return undefined;
  const exceptions = [env.no_grpc_proxy, env.no_proxy, env.NO_PROXY].join().match(/[^\s,]+/g) ?? [];
  if (exceptions.some((entry) => covers(entry, host, port))) return undefined;
  // These are the variables that gRPC libraries read, in their order.
  return ["grpc_proxy", "https_proxy", "http_proxy"].find((name) => env[name]);
}
