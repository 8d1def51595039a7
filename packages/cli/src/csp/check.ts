import { cspService } from "@puzzled/csp-core/service";
import { InputError, messageOf, PuzzledError, printable, quote } from "@puzzled/runtime";
import { decodeText, textLines } from "@puzzled/text";
import { connect, limitsOf, noAnswer, print, readInput } from "../shared/index.js";
import { savePicture } from "./draw.js";
import type { CspOptions, Problem } from "./options.js";
import { describeCost, verdictJson, violationLines, warnAll } from "./report.js";

export async function checkValues(problem: Problem, path: string, options: CspOptions): Promise<void> {
  const maxBytes = limitsOf(cspService.limits, options).maxFileBytes;
  const values = readValues(decodeText(readInput(path, maxBytes), { maxBytes, encoding: options.encoding }));
  const client = await connect(cspService, options);
  const { verdict, warnings } = await client.check({ problem, values });
  if (verdict === undefined) throw new PuzzledError("DATA_LOSS", "NO_RESULT", "the server gave no verdict");
  warnAll(warnings);
  if (options.json) {
    print(printable(JSON.stringify({ feasible: verdict.feasible, ...verdictJson(verdict) })));
  } else if (options.out !== "-") {
    print([verdict.feasible ? "valid" : "invalid", describeCost(problem, verdict)].filter(Boolean).join(", "));
    for (const line of violationLines(verdict, Infinity)) print(printable(line));
  }
  if (!verdict.feasible) noAnswer("the values are not a solution");
  await savePicture(problem, values, options);
}

/** Reads what a solving command prints, with or without `--json`, or any list of numbers. */
function readValues(text: string): number[] {
  if (text.trimStart().startsWith("{")) return valuesInJson(text);
  const values: number[] = [];
  for (const line of textLines(text)) {
    const content = line.text.replace(/#.*|^.*=/g, "").trim();
    if (/^[.Q ]+$/.test(content)) {
      values.push(queenColumn(content.replaceAll(" ", ""), line.number));
    } else if (!/^[-+\s]*$/.test(content)) {
      for (const word of content.split(/[\s,;|[\]]+/)) if (word !== "") values.push(toValue(word, line.number));
    }
  }
  return values;
}

function queenColumn(row: string, line: number): number {
  if (/^\.*Q\.*$/.test(row)) return row.indexOf("Q");
  throw new InputError("BAD_ASSIGNMENT", `found ${quote(row)}; expected a row with one queen`, { line });
}

function valuesInJson(text: string): number[] {
  let values: unknown;
  try {
    ({ values } = JSON.parse(text));
  } catch (error) {
    throw new InputError("BAD_ASSIGNMENT", `the values are not valid JSON: ${messageOf(error)}`);
  }
  if (!Array.isArray(values)) throw new InputError("BAD_ASSIGNMENT", 'the JSON has no list named "values"');
  return values.map((value) => toValue(typeof value === "object" ? "[...]" : String(value)));
}

function toValue(word: string, line?: number): number {
  const value = Number(word);
  if (/^[+-]?\d+$/.test(word) && value === (value | 0)) return value;
  throw new InputError("BAD_ASSIGNMENT", `found ${quote(word)} among the values; expected a 32-bit integer`, { line });
}
