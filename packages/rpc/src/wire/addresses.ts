import { BlockList, isIP, isIPv6 } from "node:net";

export function joinHostPort(host: string, port: number): string {
  return isIPv6(host) ? `[${host}]:${port}` : `${host}:${port}`;
}

/** Splits `HOST[:PORT]`, `[IPV6][:PORT]` or a bare IPv6 address. The host is in lower case, with no brackets. */
export function splitHostPort(address: string): { host: string; port?: string } {
  const [, bracketed, plain, port] = /^(?:\[(.*)\]|([^:]*))(?::(\d+))?$/.exec(address) ?? [];
  return { host: (bracketed ?? plain ?? address).toLowerCase(), port };
}

/** Whether `host` is an IP address inside a range such as `10.0.0.0/8`, or equal to a single address. */
export function isInRange(host: string, range: string): boolean {
  const [network, prefix] = range.split("/");
  const maxBits = isIPv6(network) ? 128 : 32;
  const bits = Number(prefix ?? maxBits);
  if (!isIP(host) || !isIP(network) || !Number.isInteger(bits) || bits < 0 || bits > maxBits) return false;
  const list = new BlockList();
  list.addSubnet(network, bits, isIPv6(network) ? "ipv6" : "ipv4");
  return list.check(host, isIPv6(host) ? "ipv6" : "ipv4");
}

/** Whether a host name or address, with or without brackets, can only mean this machine. */
export function isLoopback(address: string): boolean {
  const { host } = splitHostPort(address);
  if (isIPv6(host)) return isInRange(host, "::1") || isInRange(host, "127.0.0.0/8");
  return isIP(host) ? host.startsWith("127.") : /(^|\.)localhost\.?$/.test(host);
}
