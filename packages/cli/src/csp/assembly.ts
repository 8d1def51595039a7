import type { Header, ValueChunk, VariableLayout } from "@puzzled/api/csp";
import { warnAll } from "./report.js";

/** Puts together what a stream sends in parts: the layout of the variables, and each assignment. */
export class Assembly {
  layout: VariableLayout[] = [];
  private chunks: number[][] = [];

  addHeader({ variables, warnings }: Header): void {
    this.layout = this.layout.concat(variables);
    warnAll(warnings);
  }

  addChunk({ values }: ValueChunk): void {
    this.chunks.push(values);
  }

  /** The whole assignment, given the values in the message that ends it. */
  finish(last: number[]): number[] {
    const [first, ...rest] = [...this.chunks, last];
    this.chunks = [];
    return rest.length === 0 ? first : first.concat(...rest);
  }
}
