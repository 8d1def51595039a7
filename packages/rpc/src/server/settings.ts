import { defineLimits, type LimitValues } from "@puzzled/runtime";
import type { Token } from "./tokens.js";

/** The limits of every server, whatever it serves. */
export const SERVER_LIMITS = defineLimits({
  maxRequestBytes: { default: 128 * 2 ** 20, unit: "bytes", description: "one request message" },
  maxStallSeconds: {
    default: 120,
    unit: "seconds",
    description: "the wait for more of a request, or for a reader to make room for a response",
  },
  maxQueuedCalls: {
    default: 64,
    unit: "calls",
    description: "the calls of one caller that wait for a worker, for each replica",
  },
});

export interface ServerSettings extends LimitValues<typeof SERVER_LIMITS> {
  host: string;
  /** 0 takes any free port. */
  port: number;
  /** Absent for no HTTP port. */
  httpPort?: number;
  /** Absent for no admin port. */
  adminPort?: number;
  /** Default: `host`. */
  adminHost?: string;
  tlsCert?: string;
  tlsKey?: string;
  tlsClientCa?: string;
  tokens: Token[];
  /** How long running calls may go on at shutdown. */
  graceSeconds: number;
}
