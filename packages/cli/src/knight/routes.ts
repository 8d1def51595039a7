// Paths and tours on standard output.

import type { Route } from "@puzzled/api/knight";
import { squareName } from "@puzzled/knight-graph/service";
import { printable } from "@puzzled/runtime";
import { print, write } from "../shared/index.js";
import { type GraphOptions, isInfinite } from "./graph-options.js";

export function namesOf({ names, x, y }: Pick<Route, "names" | "x" | "y">, options: GraphOptions): string[] {
  if (x.length === 0) return names;
  return isInfinite(options)
    ? x.map((column, index) => `${column},${y[index]}`)
    : x.map((column, index) => squareName(column, y[index]));
}

/** A label stays one word: it is quoted if it holds a space or a quote. */
function word(label: string): string {
  return printable(/[\s"]/.test(label) ? JSON.stringify(label) : label);
}

export function lineOf(route: Route, options: GraphOptions): string {
  const names = namesOf(route, options);
  return (route.x.length === 0 ? names.map(word) : names).join(" ");
}

/** Prints a route as its parts arrive: as words on one line, or as the `route` of a JSON object. */
export class RoutePrinter {
  private hasBegun = false;

  constructor(private readonly options: GraphOptions) {}

  /** `fields` are the JSON object's other fields. */
  add(part: Route, fields: object): void {
    if (this.options.json) {
      const opening = this.hasBegun ? "," : `${JSON.stringify(fields).slice(0, -1)},"route":[`;
      write(opening + JSON.stringify(namesOf(part, this.options)).slice(1, -1));
    } else {
      write((this.hasBegun ? " " : "") + lineOf(part, this.options));
    }
    this.hasBegun = true;
  }

  end(): void {
    if (this.hasBegun) print(this.options.json ? "]}" : "");
  }
}
