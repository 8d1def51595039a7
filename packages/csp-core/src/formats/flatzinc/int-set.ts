/** A set of integers, as the inclusive ranges `ranges[2i]..ranges[2i + 1]`, which ascend with gaps between them. */
export class IntSet {
  /** Both are undefined for the empty set. */
  readonly min: number;
  readonly max: number;

  private constructor(readonly ranges: readonly number[]) {
    this.min = ranges[0];
    this.max = ranges[Math.max(0, ranges.length - 1)];
  }

  static range(min: number, max: number): IntSet {
    return new IntSet(min <= max ? [min, max] : []);
  }

  /** From values in any order. */
  static of(values: readonly number[]): IntSet {
    const ranges: number[] = [];
    for (const value of Float64Array.from(values).sort()) {
      if (value <= ranges[ranges.length - 1] + 1) ranges[ranges.length - 1] = value;
      else ranges.push(value, value);
    }
    return new IntSet(ranges);
  }

  get isEmpty(): boolean {
    return this.ranges.length === 0;
  }

  get hasHoles(): boolean {
    return this.ranges.length > 2;
  }

  get size(): number {
    let size = 0;
    for (let i = 0; i < this.ranges.length; i += 2) size += this.ranges[i + 1] - this.ranges[i] + 1;
    return size;
  }

  values(): number[] {
    const values: number[] = [];
    for (let i = 0; i < this.ranges.length; i += 2) {
      for (let value = this.ranges[i]; value <= this.ranges[i + 1]; value++) values.push(value);
    }
    return values;
  }

  shift(offset: number): IntSet {
    return offset === 0 ? this : new IntSet(this.ranges.map((end) => end + offset));
  }

  /** The members from `min` to `max`. It is this very set if that is all of them. */
  within(min: number, max: number): IntSet {
    return min <= this.min && max >= this.max ? this : this.intersect(IntSet.range(min, max));
  }

  intersect(other: IntSet): IntSet {
    const a = this.ranges;
    const b = other.ranges;
    if (other === this || (b.length === 2 && other.min <= this.min && other.max >= this.max)) return this;
    const ranges: number[] = [];
    for (let i = 0, j = 0; i < a.length && j < b.length; ) {
      const min = Math.max(a[i], b[j]);
      const max = Math.min(a[i + 1], b[j + 1]);
      if (min <= max) ranges.push(min, max);
      if (a[i + 1] < b[j + 1]) i += 2;
      else j += 2;
    }
    return new IntSet(ranges);
  }
}
