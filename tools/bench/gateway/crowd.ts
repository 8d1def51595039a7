import { join } from "node:path";
import { JigsawService } from "@puzzled/api/jigsaw";
import { connect } from "@puzzled/rpc/client";
import { receive } from "../../support/reconstruction.js";
import { type BenchOptions, measure, printTable, puzzledCommand } from "../harness.js";
import { peakMegabytes } from "./memory.js";
import { withPair } from "./pair.js";

const UPLOADS = 40;
const SIDE = 512;

/** The peak memory of a gateway and its one replica, when many large uploads begin at once. */
export async function crowd(options: BenchOptions): Promise<void> {
  const puzzle = join(options.scratch, "crowd.txt");
  const size = `${SIDE}x${SIDE}`;
  measure(puzzledCommand("jigsaw", "generate", "--size", size, "--word-length", 20, "--out", puzzle), options);
  const rows = [];
  for (const count of [1, UPLOADS]) {
    const row = await withPair("jigsaw", async (service, gateway) => {
      const connections = Array.from({ length: count }, () => connect(gateway.address));
      const start = performance.now();
      const received = await Promise.all(
        Array.from({ length: UPLOADS }, (_, index) =>
          receive(connections[index % count].client(JigsawService), puzzle),
        ),
      );
      for (const connection of connections) connection.close();
      if (received.some(({ once }) => once !== SIDE * SIDE)) throw new Error("a piece did not arrive exactly once");
      return [count, (performance.now() - start) / 1000, peakMegabytes(gateway), peakMegabytes(service)];
    });
    rows.push(row);
  }
  printTable(`${UPLOADS} uploads of ${size} at once`, ["Connections", "Seconds", "Gateway MB", "Service MB"], rows);
}
