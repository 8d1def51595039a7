import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { isIP, type Socket } from "node:net";
import tls, { type SecureContext } from "node:tls";

/** Where Debian and Alpine, Red Hat, SUSE, and macOS and the BSDs keep their trusted authorities. */
const SYSTEM_BUNDLES = [
  "/etc/ssl/certs/ca-certificates.crt",
  "/etc/pki/tls/certs/ca-bundle.crt",
  "/etc/ssl/ca-bundle.pem",
  "/etc/ssl/cert.pem",
];

/** How a channel secures its connections. */
export interface ClientTls {
  /** Asked for each new connection, so that renewed files take effect. */
  context(): SecureContext;
  /** The name or IP address that the server's certificate must bear. Default: the target's host. */
  serverName?: string;
}

/** The system's authorities and Node's own. Only Node 22.15 and later can read the stores of macOS and Windows. */
function defaultAuthorities(): (string | Buffer)[] {
  const { GRPC_DEFAULT_SSL_ROOTS_FILE_PATH, SSL_CERT_FILE, NODE_EXTRA_CA_CERTS } = process.env;
  if (GRPC_DEFAULT_SSL_ROOTS_FILE_PATH) return [readFileSync(GRPC_DEFAULT_SSL_ROOTS_FILE_PATH)];
  const files = [SSL_CERT_FILE ?? SYSTEM_BUNDLES.find(existsSync), NODE_EXTRA_CA_CERTS];
  return [
    ...tls.rootCertificates,
    ...((tls as { getCACertificates?(store: "system"): string[] }).getCACertificates?.("system") ?? []),
    ...files.flatMap((path) => (path && existsSync(path) ? [readFileSync(path)] : [])),
  ];
}

/** Each part is PEM. With no `ca`, the system's authorities are trusted. */
export function clientContext({ ca, cert, key }: { ca?: Buffer; cert?: Buffer; key?: Buffer }): SecureContext {
  if (!cert !== !key) throw new Error("a client certificate and its key must be given together");
  return tls.createSecureContext({
    ca: ca ?? defaultAuthorities(),
    cert,
    key,
    ciphers: process.env.GRPC_SSL_CIPHER_SUITES,
  });
}

/** Shakes hands over `socket`, and checks that the server's certificate is for `host`. */
export async function startTls(socket: Socket, secureContext: SecureContext, host: string): Promise<Socket> {
  // TLS allows only a DNS name as the server name. An IP address is still checked against the certificate.
  const servername = isIP(host) ? undefined : host;
  const secured = tls.connect({ socket, secureContext, host, servername, ALPNProtocols: ["h2"] });
  // With TLS 1.3, a refusal of the client's certificate comes after the handshake, perhaps before grpc-js listens.
  secured.on("error", () => {});
  await once(secured, "secureConnect");
  return secured;
}
