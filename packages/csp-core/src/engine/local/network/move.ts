/** New values for some free variables. Each variable occurs once. */
export class Move {
  readonly variables: number[] = [];
  readonly values: number[] = [];
  size = 0;

  clear(): void {
    this.size = 0;
  }

  /** The variable must not be in the move yet. */
  add(variable: number, value: number): void {
    this.variables[this.size] = variable | 0;
    this.values[this.size++] = value | 0;
  }

  /** The variable's place in the move, or -1. */
  indexOf(variable: number): number {
    for (let at = 0; at < this.size; at++) if (this.variables[at] === variable) return at;
    return -1;
  }

  copy(other: Move): void {
    this.clear();
    for (let at = 0; at < other.size; at++) this.add(other.variables[at], other.values[at]);
  }
}
