import { defineConfig } from "vitest/config";
import { ROOT, SOURCE_CONDITION } from "./tools/build/esbuild-options.js";
import { bundledWorkers } from "./tools/build/vitest-workers.js";

export default defineConfig({
  root: ROOT,
  plugins: [bundledWorkers()],
  ssr: { resolve: { conditions: [SOURCE_CONDITION] } },
  test: {
    include: ["packages/*/src/**/*.test.ts", "tools/**/*.test.ts"],
    // Nx turns colour on for its tasks, and it must not reach the programs whose output the tests read.
    env: { FORCE_COLOR: "0" },
    // No test measures time; these only end one that hangs.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
