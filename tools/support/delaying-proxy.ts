import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

export interface DelayingProxy {
  /** HOST:PORT on loopback. */
  address: string;
  /** From now on passes nothing and closes nothing, as a network that has lost its route does. */
  fallSilent(): void;
  close(): void;
}

/** A TCP proxy to a loopback port that adds `roundTripMs` to each round trip, and puts no limit on bandwidth. */
export async function startDelayingProxy(target: string, roundTripMs: number): Promise<DelayingProxy> {
  const sockets = new Set<Socket>();
  let isSilent = false;

  function forward(from: Socket, to: Socket): void {
    // Timers of one duration fire in the order in which they were set.
    const later = (action: () => void): unknown => setTimeout(() => isSilent || action(), roundTripMs / 2);
    sockets.add(from.setNoDelay());
    from.on("data", (chunk) => later(() => to.write(chunk)));
    from.on("end", () => later(() => to.end()));
    from.on("error", () => later(() => to.destroy()));
    from.on("close", () => sockets.delete(from));
  }

  const server = createServer({ allowHalfOpen: true }, (client) => {
    const upstream = connect({ host: "127.0.0.1", port: Number(target.split(":").at(-1)), allowHalfOpen: true });
    forward(client, upstream);
    forward(upstream, client);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    address: `127.0.0.1:${(server.address() as AddressInfo).port}`,
    fallSilent() {
      isSilent = true;
    },
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
