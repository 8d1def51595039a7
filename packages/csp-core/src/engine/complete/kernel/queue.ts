/** A first-in, first-out queue of ids below a bound, which holds each at most once. */
export class Queue {
  /** The id after each queued one, END for the last, and ABSENT for those not queued. */
  private readonly next: Int32Array;
  private first = END;
  private last = END;

  constructor(bound: number) {
    this.next = new Int32Array(bound).fill(ABSENT);
  }

  get empty(): boolean {
    return this.first === END;
  }

  push(id: number): void {
    if (this.next[id] !== ABSENT) return;
    this.next[id] = END;
    if (this.first === END) this.first = id;
    else this.next[this.last] = id;
    this.last = id;
  }

  pop(): number {
    const id = this.first;
    this.first = this.next[id];
    this.next[id] = ABSENT;
    return id;
  }

  clear(): void {
    while (!this.empty) this.pop();
  }
}

const END = -1;
const ABSENT = -2;
