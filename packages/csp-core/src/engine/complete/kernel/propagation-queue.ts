import { groupByKey, type Lists, NO_LISTS, type Spend } from "./lists.js";
import type { Propagator, Triggers } from "./propagator.js";
import { Queue } from "./queue.js";
import type { Store } from "./store.js";

/** A variable's events. The first two are the rise of its even and odd view. */
const EVENTS = 4;
const FIXED = 2;
const LOST_VALUE = 3;

/** The propagators, what wakes each, and those that are waiting to run. */
export class PropagationQueue {
  private readonly propagators: Propagator[] = [];
  /** For each event, its subscribers: an id, or its complement for a costly propagator. */
  private subscribers: Lists = NO_LISTS;
  private cheap = new Queue(0);
  private costly = new Queue(0);

  constructor(private readonly store: Store) {}

  add(propagator: Propagator): void {
    this.propagators.push(propagator);
  }

  /** Collects the subscriptions and queues every propagator. */
  seal(spend: Spend): void {
    const pairs: number[] = [];
    let subscriber = 0;
    const listen = (view: number, event: number): void => {
      pairs.push(EVENTS * (view >> 1) + event, subscriber);
      spend(8);
    };
    const rise = (view: number): void => listen(view, view & 1);
    const on: Triggers = {
      min: (term) => rise(term.view),
      max: (term) => rise(term.view ^ 1),
      bounds: (term) => {
        on.min(term);
        on.max(term);
      },
      domain: (term) => (term.directEncoded ? listen(term.view, LOST_VALUE) : on.bounds(term)),
      fixed: (term) => listen(term.view, FIXED),
      literal: (literal) => rise(literal.view),
    };
    this.cheap = new Queue(this.propagators.length);
    this.costly = new Queue(this.propagators.length);
    this.propagators.forEach((propagator, id) => {
      subscriber = propagator.costly ? ~id : id;
      propagator.subscribe(on);
      (propagator.costly ? this.costly : this.cheap).push(id);
    });
    this.subscribers = groupByKey(this.store.memory, (EVENTS * this.store.viewCount) / 2, pairs, spend);
  }

  /** Whether `boundRose` could wake anything for this view. */
  hasBoundSubscribers(view: number): boolean {
    const { starts } = this.subscribers;
    const first = EVENTS * (view >> 1);
    const rise = first + (view & 1);
    return starts[rise] < starts[rise + 1] || starts[first + FIXED] < starts[first + FIXED + 1];
  }

  /** Whether `valueLost` could wake anything for this view. */
  hasValueSubscribers(view: number): boolean {
    const event = EVENTS * (view >> 1) + LOST_VALUE;
    return this.subscribers.starts[event] < this.subscribers.starts[event + 1];
  }

  boundRose(view: number): void {
    const lower = this.store.lower;
    this.wake(EVENTS * (view >> 1) + (view & 1));
    if (lower[view] + lower[view ^ 1] === 0) this.wake(EVENTS * (view >> 1) + FIXED);
  }

  valueLost(view: number): void {
    this.wake(EVENTS * (view >> 1) + LOST_VALUE);
  }

  /** Takes the next propagator off the queue. */
  next(): Propagator | undefined {
    if (!this.cheap.empty) return this.propagators[this.cheap.pop()];
    return this.costly.empty ? undefined : this.propagators[this.costly.pop()];
  }

  clear(): void {
    this.cheap.clear();
    this.costly.clear();
  }

  private wake(event: number): void {
    const { starts, items } = this.subscribers;
    const end = starts[event + 1];
    this.store.work += (end - starts[event]) >> 1;
    for (let i = starts[event]; i < end; i++) {
      const id = items[i];
      if (id >= 0) this.cheap.push(id);
      else this.costly.push(~id);
    }
  }
}
