import type { Solution, ValueChunk } from "@puzzled/api/csp";
import { RaceStreamResponseSchema } from "@puzzled/api/gateway";
import { encode } from "@puzzled/rpc/server";

/** The cheapest solution of a race so far. A slow reader skips to the latest, and never holds up the entrants. */
export class Leader {
  private cost: bigint | undefined;
  private unsent: { chunks: ValueChunk[]; solution: Solution } | undefined;
  private wake: (() => void) | undefined;

  offer(chunks: ValueChunk[], solution: Solution): void {
    const cost = solution.verdict?.cost ?? 0n;
    if (this.cost !== undefined && cost >= this.cost) return;
    this.cost = cost;
    this.unsent = { chunks, solution };
    this.wake?.();
  }

  /** Each new leader as encoded RaceStreamResponses, until the race has ended in any way. */
  async *eventsUntil(race: Promise<unknown>): AsyncGenerator<Uint8Array> {
    let hasEnded = false;
    const end = (): void => {
      hasEnded = true;
      this.wake?.();
    };
    race.then(end, end);
    while (this.unsent || !hasEnded) {
      if (!this.unsent) {
        await new Promise<void>((resolve) => {
          this.wake = resolve;
        });
        continue;
      }
      const { chunks, solution } = this.unsent;
      this.unsent = undefined;
      for (const value of chunks) yield encode(RaceStreamResponseSchema, { event: { case: "chunk", value } });
      yield encode(RaceStreamResponseSchema, { event: { case: "solution", value: solution } });
    }
  }
}
