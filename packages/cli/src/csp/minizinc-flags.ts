/** FlatZinc's standard flags, under the names that the full command gives them. */
export interface StandardFlags {
  allSolutions?: boolean;
  intermediate?: boolean;
  freeSearch?: boolean;
  statistics?: boolean;
  verbose?: boolean;
  numSolutions?: number;
  threads?: number;
  seed?: number;
  /** The time limit, in milliseconds. */
  t?: number;
}

const SWITCHES = new Map<string, keyof StandardFlags>([
  ["-a", "allSolutions"],
  ["-i", "intermediate"],
  ["-f", "freeSearch"],
  ["-s", "statistics"],
  ["-v", "verbose"],
]);

/** Each flag that takes a number, with the greatest that it accepts. */
const NUMBERS = new Map<string, [keyof StandardFlags, number]>([
  ["-n", ["numSolutions", Number.MAX_SAFE_INTEGER]],
  ["-p", ["threads", 1024]],
  ["-r", ["seed", 2 ** 32 - 1]],
  ["-t", ["t", Number.MAX_SAFE_INTEGER]],
]);

const LEAST_SECONDS = 0.001;

/**
 * Reads the command line that MiniZinc gives: `csp flatzinc`, one file and standard flags. Undefined for any other, and
 * when the environment holds a setting. Those are left to the full command, and so is every mistake.
 */
export function readStandardCall(args: readonly string[]): { path: string; flags: StandardFlags } | undefined {
  if (args[0] !== "csp" || args[1] !== "flatzinc") return undefined;
  if (Object.keys(process.env).some((name) => name.startsWith("PUZZLED_MAX_"))) return undefined;
  const flags: Record<string, number | boolean> = {};
  const paths: string[] = [];
  for (let at = 2; at < args.length; at++) {
    const [name, most = 0] = NUMBERS.get(args[at]) ?? [SWITCHES.get(args[at])];
    if (name === undefined) paths.push(args[at]);
    else if (most === 0) flags[name] = true;
    else if (/^\d+$/.test(args[++at]) && Number(args[at]) <= most) flags[name] = Number(args[at]);
    else return undefined;
  }
  const [path] = paths;
  return paths.length === 1 && (path === "-" || !path.startsWith("-")) ? { path, flags } : undefined;
}

/** MiniZinc counts `-t` from when it starts this process, and ends the process soon after. */
export function secondsLeft({ t }: StandardFlags): number | undefined {
  return t ? Math.max(LEAST_SECONDS, t / 1000 - process.uptime()) : undefined;
}
