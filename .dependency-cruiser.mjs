// The rules of imports, which `npm run lint` enforces. docs/architecture.md gives the reasons.
const DOMAIN = "^packages/(csp-core|jigsaw|knight-graph)/src";
const SHARED = ["runtime", "text", "api", "rpc"];

/** The other packages that each may import. The command may import all. */
const MAY_IMPORT = {
  runtime: [],
  api: [],
  text: ["runtime"],
  rpc: ["runtime", "api"],
  "csp-core": SHARED,
  jigsaw: SHARED,
  "knight-graph": SHARED,
  jobs: SHARED,
  gateway: [...SHARED, "jobs"],
  web: ["api"],
};

const rules = [
  { name: "no-cycle", from: {}, to: { circular: true } },
  {
    name: "no-cycle-between-folders",
    scope: "folder",
    from: { path: "^packages/[^/]+/src/(engine/)?[^/]+$", pathNot: "/engine$" },
    to: { circular: true },
  },
  ...Object.entries(MAY_IMPORT).map(([name, others]) => ({
    name: `imports-of-${name}`,
    from: { path: `^packages/${name}/` },
    to: { path: "^packages/", pathNot: `^packages/(${[name, ...others].join("|")})/` },
  })),
  {
    name: "engine-imports-runtime-alone",
    from: { path: `${DOMAIN}/engine/` },
    to: { pathNot: ["^packages/runtime/", "^packages/$1/src/(engine|gen)/"], dependencyTypesNot: ["core"] },
  },
  {
    name: "formats-and-render-import-engine-runtime-and-text",
    from: { path: `${DOMAIN}/(formats|render)/` },
    to: { path: "^packages/", pathNot: ["^packages/(runtime|text)/", "^packages/$1/src/(engine|$2)/"] },
  },
  {
    name: "other-packages-only-by-name",
    from: { path: "^packages/([^/]+)/" },
    to: { pathNot: "^packages/$1/", dependencyTypes: ["local"], dependencyTypesNot: ["aliased-workspace"] },
  },
  { name: "declared-in-own-manifest", from: {}, to: { dependencyTypes: ["npm-no-pkg", "npm-unknown"] } },
  { name: "resolvable", from: {}, to: { couldNotResolve: true } },
];

export default {
  forbidden: rules.map((rule) => ({ ...rule, severity: "error" })),
  options: {
    exclude: ["\\.test\\.tsx?$", "/test-support/", "^packages/[^/]+/(?!src/)[^/]+/", "^packages/[^/]+/[^/]+\\.mjs$"],
    doNotFollow: "node_modules",
    tsPreCompilationDeps: true,
    enhancedResolveOptions: {
      exportsFields: ["exports"],
      conditionNames: ["@puzzled/source", "import", "require", "node", "default", "types"],
    },
  },
};
