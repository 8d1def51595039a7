const ABSENT = -1;

/** Ids ordered by a score that only rises, the highest first. */
export class Heap {
  private readonly scores: number[] = [];
  private readonly places: number[] = [];
  private readonly ids: number[] = [];

  get empty(): boolean {
    return this.ids.length === 0;
  }

  get top(): number {
    return this.ids[0];
  }

  /** Returns a new id, with a score of 0, which is not yet in the heap. */
  newId(): number {
    this.places.push(ABSENT);
    return this.scores.push(0) - 1;
  }

  /** Forgets every id. */
  clear(): void {
    this.scores.length = this.places.length = this.ids.length = 0;
  }

  insert(id: number): void {
    if (this.places[id] === ABSENT) this.siftUp(id, this.ids.push(id) - 1);
  }

  raise(id: number, by: number): void {
    this.scores[id] += by;
    if (this.places[id] !== ABSENT) this.siftUp(id, this.places[id]);
  }

  scale(factor: number): void {
    for (let id = 0; id < this.scores.length; id++) this.scores[id] *= factor;
  }

  removeTop(): void {
    const { ids, scores, places } = this;
    places[ids[0]] = ABSENT;
    const id = ids.pop() ?? ABSENT;
    if (ids.length === 0) return;
    let place = 0;
    for (let child = 1; child < ids.length; child = 2 * place + 1) {
      if (child + 1 < ids.length && scores[ids[child + 1]] > scores[ids[child]]) child++;
      if (scores[ids[child]] <= scores[id]) break;
      ids[place] = ids[child];
      places[ids[place]] = place;
      place = child;
    }
    ids[place] = id;
    places[id] = place;
  }

  private siftUp(id: number, from: number): void {
    const { ids, scores, places } = this;
    let place = from;
    while (place > 0 && scores[ids[(place - 1) >> 1]] < scores[id]) {
      ids[place] = ids[(place - 1) >> 1];
      places[ids[place]] = place;
      place = (place - 1) >> 1;
    }
    ids[place] = id;
    places[id] = place;
  }
}
