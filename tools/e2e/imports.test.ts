import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { ROOT } from "../support/puzzled.js";

const PACKAGES = join(ROOT, "packages");

/** The other packages that each may import. */
const ALLOWED = {
  rpc: [],
  jigsaw: ["rpc"],
  "csp-core": ["rpc"],
  "knight-graph": ["rpc"],
  gateway: ["rpc"],
  web: ["rpc"],
  cli: ["csp-core", "gateway", "jigsaw", "knight-graph", "rpc", "web"],
};

/** The package that an import reaches, by name or by a relative path. */
function packageOf(specifier, file) {
  if (specifier.startsWith(".")) return relative(PACKAGES, join(dirname(file), specifier)).split(sep)[0];
  return /^@puzzled\/([^/]+)/.exec(specifier)?.[1];
}

test.each(readdirSync(PACKAGES))("%s imports only what it may", (name) => {
  const sources = join(PACKAGES, name, "src");
  const files = readdirSync(sources, { recursive: true })
    .filter((file) => /\.tsx?$/.test(file))
    .map((file) => join(sources, file));
  const imports = files.flatMap((file) =>
    ts
      .preProcessFile(readFileSync(file, "utf8"))
      .importedFiles.map(({ fileName }) => ({ file, fileName, target: packageOf(fileName, file) })),
  );
  expect(imports.length).toBeGreaterThan(0);
  const isAllowed = ({ fileName, target }) =>
    target === undefined || target === name || (ALLOWED[name].includes(target) && !fileName.startsWith("."));
  expect(imports.filter((each) => !isAllowed(each))).toEqual([]);

  // Nx orders and caches by these.
  const { dependencies = {} } = JSON.parse(readFileSync(join(PACKAGES, name, "package.json"), "utf8"));
  expect(Object.keys(dependencies).toSorted()).toEqual(ALLOWED[name].map((other) => `@puzzled/${other}`));
});
