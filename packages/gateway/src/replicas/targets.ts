import { lookup } from "node:dns/promises";
import { isIP } from "node:net";
import { joinHostPort } from "@puzzled/rpc/server";
import { InputError, quote } from "@puzzled/runtime";

/** Where a service's replicas are. */
export interface Target {
  host: string;
  port: number;
  /** Whether each address of the host is a replica of its own. */
  isDnsName: boolean;
}

/** A replica's address, and the name that it was found by. */
export interface Found {
  address: string;
  name: string | undefined;
}

/** The addresses of a name. */
export type Lookup = (name: string) => Promise<string[]>;

/** Parses `HOST:PORT[,HOST:PORT...]`, where any entry may be `dns:///NAME:PORT`. */
export function parseTargets(text: string): Target[] {
  return text.split(",").map((entry) => {
    const [, scheme, name, ipv6, port] =
      /^(dns:\/\/\/)?(?:([\w.-]+)|\[([\da-f:.]+)\]):(\d+)$/i.exec(entry.trim()) ?? [];
    if (!(Number(port) > 0 && Number(port) < 65536)) {
      throw new InputError(
        "BAD_ADDRESS",
        `found ${quote(entry)}; expected HOST:PORT[,HOST:PORT...] or dns:///NAME:PORT`,
      );
    }
    return { host: name ?? ipv6, port: Number(port), isDnsName: scheme !== undefined };
  });
}

/** The system's resolver, which knows a cluster's search domains. A name with no address is no error. */
export const systemLookup: Lookup = async (name) => {
  try {
    return (await lookup(name, { all: true })).map(({ address }) => address);
  } catch (error) {
    if (["ENOTFOUND", "ENODATA"].includes((error as NodeJS.ErrnoException).code ?? "")) return [];
    throw error;
  }
};

export async function resolveTargets(targets: Target[], lookUp: Lookup): Promise<Found[]> {
  const lists = targets.map(async ({ host, port, isDnsName }) => {
    const all = isDnsName ? await lookUp(host) : [host];
    // A dual-stack replica has an address of each family, and must count once.
    const ipv4 = all.filter((address) => isIP(address) === 4);
    const hosts = ipv4.length > 0 ? ipv4 : all;
    return hosts.map((each) => ({ address: joinHostPort(each, port), name: isIP(host) ? undefined : host }));
  });
  return (await Promise.all(lists)).flat();
}
