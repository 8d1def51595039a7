// Routes and job shops beside OR-Tools' routing library and CP-SAT: the cost after ten seconds on one thread.
// Cases: routes, windows, job-shop, and held-out (instances and wordings that were not used for tuning).
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type BenchOptions, findPython, measure, median, printTable, puzzledCommand, ROOT } from "./harness.js";
import { type Instance, jobShop, routing } from "./sequencing/instances.js";

const SECONDS = 10;
const PEER = join(ROOT, "tools/bench/peers/sequencing/or-tools.py");

export function run(options: BenchOptions): void {
  const { wants, full } = options;
  const sizes = full ? [30, 60, 100, 200] : [30, 100];
  if (wants("routes"))
    compareRoutes(
      "Routes with capacities",
      sizes.map((customers) => routing({ customers, seed: 1 })),
      options,
    );
  if (wants("windows"))
    compareRoutes(
      "Routes with time windows",
      sizes.map((customers) => routing({ customers, seed: 2, windows: true })),
      options,
    );
  if (wants("job-shop")) compareShops("Job shops", [jobShop(20, 15, 1), jobShop(50, 20, 1)], options);
  if (wants("held-out")) {
    const instances = [false, true].map((windows) => routing({ customers: 90, seed: 77, clustered: true, windows }));
    compareRoutes("Held-out routes, stated by predecessors", instances, options);
    compareShops("Held-out job shop", [jobShop(50, 20, 77, true)], options);
  }
}

function compareRoutes(title: string, instances: readonly Instance[], options: BenchOptions): void {
  const rows = instances.map((instance) => {
    const ours = costOfPuzzled(instance, options);
    const library = costOfPeer("routing", instance, options);
    return [instance.title, ours, library, excess(ours, library), costOfPeer("cp-sat-routing", instance, options)];
  });
  printTable(
    `${title}: distance after ${SECONDS} s`,
    ["Instance", "puzzled", "Routing library", "Difference", "CP-SAT"],
    rows,
  );
}

function compareShops(title: string, instances: readonly ReturnType<typeof jobShop>[], options: BenchOptions): void {
  const rows = instances.map((instance) => {
    const ours = costOfPuzzled(instance, options);
    return [
      instance.title,
      ours,
      instance.load,
      excess(ours, instance.load),
      costOfPeer("cp-sat-job-shop", instance, options),
    ];
  });
  printTable(
    `${title}: makespan after ${SECONDS} s`,
    ["Instance", "puzzled", "Busiest machine", "Difference", "CP-SAT"],
    rows,
  );
}

function excess(cost: number, reference: number | string): string {
  return typeof reference === "string"
    ? ""
    : `${cost > reference ? "+" : ""}${(100 * (cost / reference - 1)).toFixed(1)}%`;
}

/** The median over the seeds. */
function costOfPuzzled({ model }: Instance, options: BenchOptions): number {
  const file = join(options.scratch, "model.json");
  writeFileSync(file, JSON.stringify(model));
  const costs = Array.from({ length: options.runs ?? 1 }, (_, seed) => {
    const command = puzzledCommand(
      "csp",
      "solve",
      file,
      "--json",
      "--threads",
      1,
      "--seed",
      seed,
      "--time-limit",
      SECONDS,
    );
    return Number(JSON.parse(measure(command, options).stdout).objective);
  });
  return median(costs);
}

function costOfPeer(solver: string, { data }: Instance, options: BenchOptions): number | string {
  const python = findPython("ortools");
  if (python === undefined) return "not installed";
  const file = join(options.scratch, "data.json");
  writeFileSync(file, JSON.stringify(data));
  return JSON.parse(measure([python, PEER, solver, file, String(SECONDS)], options).stdout) ?? "none";
}
