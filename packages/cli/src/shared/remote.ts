import type { DescService } from "@bufbuild/protobuf";
import { type Client, connect } from "@puzzled/rpc/client";
import { InputError, messageOf, quote } from "@puzzled/runtime";
import { readInput } from "./input.js";
import type { ServerOptions } from "./options.js";
import { note } from "./terminal.js";

function readPem(path: string | undefined): Buffer | undefined {
  return path === undefined ? undefined : Buffer.from(readInput(path));
}

function onWaiting(): void {
  note("waiting for a free worker on the server");
}

/** A client of the server at `address`, reached as the command's flags say. */
export function remoteClient<S extends DescService>(service: S, address: string, options: ServerOptions): Client<S> {
  const port = Number(/^(?:dns:\/\/\/)?(?:[\w.-]+|\[[\da-f:.]+\]):(\d+)$/i.exec(address)?.[1]);
  if (!(port > 0 && port < 65536)) {
    throw new InputError("BAD_ADDRESS", `--server is ${quote(address)}; expected HOST:PORT, such as localhost:50051`);
  }
  if (options.token !== undefined && !/^[!-~]*$/.test(options.token)) {
    throw new InputError("BAD_TOKEN", "--token must be printable ASCII, with no spaces");
  }
  const usesTls = options.tls || options.tlsCa || options.tlsCert || options.tlsKey;
  const tls = usesTls
    ? { ca: readPem(options.tlsCa), cert: readPem(options.tlsCert), key: readPem(options.tlsKey) }
    : undefined;
  try {
    return connect(address, { token: options.token, tls, compress: options.compress, onWaiting }).client(service);
  } catch (error) {
    throw new InputError("BAD_TLS", `the TLS files cannot be used: ${messageOf(error)}`);
  }
}
