import { now, yieldToEventLoop } from "@puzzled/runtime";

const FIRST_SLICE = 50;
const FULL_SLICE = 250_000;
const GROWTH = 1.2;
const TURN_MS = 20;

/** Cuts a search into slices, and lets the event loop through between them. */
export class Pacer {
  private slice = FIRST_SLICE;
  private turnStart = now();

  /** The work for the next slice. Slices start small, so that even a quick search is seen to make progress. */
  nextSlice(): number {
    this.slice = Math.min(FULL_SLICE, Math.ceil(this.slice * GROWTH));
    return this.slice;
  }

  get rampingUp(): boolean {
    return this.slice < FULL_SLICE;
  }

  /** Whether the event loop has waited long enough. This reads the clock, so it must never steer a search. */
  get due(): boolean {
    return now() - this.turnStart >= TURN_MS;
  }

  async pause(): Promise<void> {
    await yieldToEventLoop();
    this.turnStart = now();
  }
}
