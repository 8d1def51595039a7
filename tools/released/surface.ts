// What programs can depend on in a build: its commands' flags, its settings and its libraries' exports.
// After a release, `tsx tools/released/surface.ts` records the built one in surface.json.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { ROOT } from "../support/puzzled.js";

/** Names with spaces between them, by the command or the import path that has them. */
export type Surface = Record<string, string>;

export const RECORD = join(ROOT, "tools/released/surface.json");

function flagsOf(root: string, words: string[]): Surface {
  const help = execFileSync(process.execPath, [join(root, "dist/puzzled.cjs"), ...words, "--help"], {
    encoding: "utf8",
  });
  const names = help.match(/(?<=^ {2}(?:-\w, )?)--?[\w-]+|(?<=env:\s+)PUZZLED_\w+/gm) ?? [];
  const commands = /^Commands:\n((?: .*\n)+)/m.exec(help)?.[1].match(/(?<=^ {2})(?!help)[\w-]+/gm) ?? [];
  const own = { [["puzzled", ...words].join(" ")]: names.join(" ") };
  return Object.assign(own, ...commands.map((command) => flagsOf(root, [...words, command])));
}

function exportsOf(root: string): Surface {
  const entries: [string, { types?: string }][] = Object.entries(
    JSON.parse(readFileSync(join(root, "package.json"), "utf8")).exports,
  );
  const files = new Map(
    entries.flatMap(([path, { types }]) => (types ? [[`puzzled${path.slice(1)}`, join(root, types)]] : [])),
  );
  const program = ts.createProgram([...files.values()], { module: ts.ModuleKind.NodeNext, noLib: true, types: [] });
  const checker = program.getTypeChecker();
  const namesIn = (file: string): string[] =>
    checker
      .getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file) as ts.Node) as ts.Symbol)
      .map(({ name }) => name);
  return Object.fromEntries([...files].map(([path, file]) => [path, namesIn(file).sort().join(" ")]));
}

export function surfaceOf(root: string): Surface {
  return { ...flagsOf(root, []), ...exportsOf(root) };
}

if (process.argv[1] === import.meta.filename) {
  writeFileSync(RECORD, `${JSON.stringify(surfaceOf(process.argv[2] ?? ROOT), undefined, 2)}\n`);
}
