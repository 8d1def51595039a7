import { readFileSync } from "node:fs";
import { availableParallelism, totalmem } from "node:os";

function readWords(path: string): string[] {
  try {
    return readFileSync(path, "utf8").trim().split(" ");
  } catch {
    return [];
  }
}

/** The container's CPU quota in cores, under either version of cgroups; NaN or negative if none. */
export function cpuQuota(cgroup = "/sys/fs/cgroup"): number {
  const [quota, period] = readWords(`${cgroup}/cpu.max`);
  if (quota) return Number(quota) / Number(period);
  return (
    Number(readWords(`${cgroup}/cpu/cpu.cfs_quota_us`)[0]) / Number(readWords(`${cgroup}/cpu/cpu.cfs_period_us`)[0])
  );
}

/** The cores that this process may keep busy. Node 20 by itself overlooks a container's quota. */
export function availableCpus(): number {
  const quota = cpuQuota();
  return Math.min(availableParallelism(), quota > 0 ? Math.ceil(quota) : Number.POSITIVE_INFINITY);
}

/** The container's memory limit, or else the machine's memory, in bytes. */
export function availableMemory(): number {
  return Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);
}
