import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { CspService } from "@puzzled/api/csp";
import { GatewayService } from "@puzzled/api/gateway";
import { JigsawService } from "@puzzled/api/jigsaw";
import { KnightService } from "@puzzled/api/knight";
import { connect } from "@puzzled/rpc/client";
import { PuzzledError, Random } from "@puzzled/runtime";
import { receive } from "../../support/reconstruction.js";
import { type BenchOptions, measure, median, printTable, puzzledCommand, serve } from "../harness.js";
import { residentMegabytes } from "./memory.js";

const SERVICES = ["jigsaw", "csp", "knight"];
const KILL_EVERY_MS = 7000;
const CALIBRATION_MS = 10_000;
const QUEENS = 2000;
/** The walks of a knight from A1 to H8, by length. */
const WALKS: [bigint, string][] = [
  [6n, "108"],
  [10n, "198364"],
  [28n, "21450813362014160244"],
];

/** Makes one call, and says whether its answer is right. */
type Job = () => Promise<boolean>;

function isQueensSolution(columns: number[]): boolean {
  const onBoard = columns.every((column) => column >= 0 && column < QUEENS);
  return (
    onBoard && [-1, 0, 1].every((slope) => new Set(columns.map((column, row) => column + slope * row)).size === QUEENS)
  );
}

async function jobsFor(address: string, puzzle: string): Promise<Job[]> {
  const { client } = connect(address);
  const [jigsaw, csp, knight, gateway] = [
    client(JigsawService),
    client(CspService),
    client(KnightService),
    client(GatewayService),
  ] as const;
  const { digest } = await receive(jigsaw, puzzle);
  const walks = (index: number): object => ({
    source: "A1",
    target: "H8",
    moves: { case: "length", value: WALKS[index % WALKS.length][0] },
  });
  let seed = 0;
  return [
    async () => {
      const received = await receive(jigsaw, puzzle);
      return received.isComplete && received.once === received.placements && received.digest === digest;
    },
    async () => {
      const { result } = await csp.solve({
        problem: { kind: { case: "queens", value: { size: QUEENS } } },
        options: { seed: seed++, threads: 1 },
      });
      return isQueensSolution(result?.values ?? []);
    },
    async () => (await knight.countWalks(walks(2))).count === WALKS[2][1],
    async () => {
      const items = Array.from({ length: 12 }, (_, index) => ({
        request: { case: "knightCountWalks", value: walks(index) } as const,
      }));
      const seen: number[] = [];
      for await (const { index, response, status } of gateway.batch({ items })) {
        if (status?.reason === "REPLICA_LOST") throw new PuzzledError("UNAVAILABLE", status.reason, status.message);
        if (response.case === "knightCountWalks" && response.value.count !== WALKS[index % WALKS.length][1])
          return false;
        seen.push(index);
      }
      return seen.length === items.length && new Set(seen).size === items.length;
    },
  ];
}

/** The calls a second that get through when there is always one waiting. */
async function capacityOf(jobs: Job[]): Promise<number> {
  const end = Date.now() + CALIBRATION_MS;
  let done = 0;
  let next = 0;
  await Promise.all(
    Array.from({ length: 6 }, async () => {
      for (; Date.now() < end; done++) await jobs[next++ % jobs.length]();
    }),
  );
  return done / (CALIBRATION_MS / 1000);
}

/** Offers a gateway twice what it can do while its replicas are killed and restarted, and checks every answer. */
export async function soak(options: BenchOptions): Promise<void> {
  const seconds = options.full ? 300 : 30;
  const puzzle = join(options.scratch, "soak.txt");
  measure(puzzledCommand("jigsaw", "generate", "--size", "256x256", "--out", puzzle), options);
  const start = (service: string, port = "0"): ReturnType<typeof serve> =>
    serve([service, "--port", port, "--max-queued-calls", "4"], {}, { keepLogs: false });
  const replicas = await Promise.all([...SERVICES, ...SERVICES].map((service) => start(service)));
  const targets = SERVICES.flatMap((service, index) => [
    `--${service}`,
    `${replicas[index].address},${replicas[index + 3].address}`,
  ]);
  const gateway = await serve(["gateway", ...targets, "--admin-port", "0"], {}, { keepLogs: false });
  const jobs = await jobsFor(gateway.address, puzzle);
  await capacityOf(jobs); // Cold processes would make the capacity look lower than it is.
  const rate = 2 * (await capacityOf(jobs));

  const outcomes = new Map<string, number>([
    ["right", 0],
    ["wrong", 0],
    ["REPLICA_LOST", 0],
  ]);
  const count = (outcome: string): unknown => outcomes.set(outcome, (outcomes.get(outcome) ?? 0) + 1);
  const memory: number[] = [];
  const inFlight: number[] = [];
  const sampler = setInterval(async () => {
    memory.push(residentMegabytes(gateway));
    const metrics = await (await fetch(`${gateway.adminUrl}/metrics`)).text();
    inFlight.push(Number(/^puzzled_calls_in_flight (\d+)/m.exec(metrics)?.[1]));
  }, 1000);
  const begin = Date.now();
  const end = begin + seconds * 1000;

  async function killReplicas(): Promise<void> {
    const random = new Random(1);
    while ((await sleep(KILL_EVERY_MS, true)) && Date.now() < end) {
      const victim = random.below(replicas.length);
      await replicas[victim].stop("SIGKILL");
      replicas[victim] = await start(SERVICES[victim % 3], replicas[victim].address.split(":")[1]);
      count("replicas killed");
    }
  }
  const running = new Set<Promise<unknown>>([killReplicas()]);
  for (let sent = 0; Date.now() < end; sent++) {
    const call: Promise<unknown> = jobs[sent % jobs.length]()
      .then(
        (isRight) => count(isRight ? "right" : "wrong"),
        (error) => count(error instanceof PuzzledError ? error.reason : String(error)),
      )
      .finally(() => running.delete(call));
    running.add(call);
    const early = begin + (1000 * sent) / rate - Date.now();
    if (early > 0) await sleep(early);
  }
  clearInterval(sampler);
  await Promise.all(running);
  await Promise.all([gateway, ...replicas].map((server) => server.stop("SIGKILL")));

  function byFifths(samples: number[]): number[] {
    const fifth = Math.floor(samples.length / 5);
    return [0, 1, 2, 3, 4].map((part) => median(samples.slice(part * fifth, (part + 1) * fifth)));
  }
  printTable(
    `${seconds} s at ${Math.round(rate)} calls a second, twice the capacity`,
    ["Outcome", "Count"],
    [...outcomes],
  );
  printTable(
    "The gateway's medians in each fifth of that time",
    ["", "1", "2", "3", "4", "5"],
    [
      ["MB", ...byFifths(memory)],
      ["Calls in flight", ...byFifths(inFlight)],
    ],
  );
  if (outcomes.get("wrong")) throw new Error("there were wrong results");
  if (outcomes.get("REPLICA_LOST")) throw new Error("calls were lost, though each service always had a replica");
}
