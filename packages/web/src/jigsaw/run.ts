import { noteWaiting } from "../api/waiting.js";
import { breathing } from "../ui/breathe.js";
import { Assembly } from "./assembly.js";
import type { PuzzleCall } from "./call.js";
import { drawAssembly, type Outline, outlinesOf } from "./drawing.js";

/** Beyond this, a piece is too small on the screen for its contour to be seen. */
const MAX_OUTLINED_PIECES = 1100;
/** In slow motion, the least time in which a whole puzzle appears. */
const SLOW_MOTION_SECONDS = 3;

/** One reconstruction: what has arrived, and how much of it is on the screen. */
export class Run {
  readonly assembly = new Assembly();
  /** Of the first placements, in a small puzzle. */
  outlines: Outline[] = [];
  /** Whether the call is in the server's queue. */
  waiting = false;
  private revealed = 0;
  private drawing: Promise<void> | undefined;
  private cannotDraw = false;

  constructor(readonly call: PuzzleCall) {}

  get outlined(): boolean {
    return this.assembly.pieces <= MAX_OUTLINED_PIECES && !this.cannotDraw;
  }

  /** The number of placements to show. It never runs ahead of the stream. */
  get shown(): number {
    return Math.floor(this.revealed);
  }

  get caughtUp(): boolean {
    return this.revealed === this.available;
  }

  /** Reads the stream to its end. */
  async follow(signal: AbortSignal): Promise<void> {
    for await (const response of breathing(noteWaiting(this, signal, this.call.events), signal)) {
      this.assembly.take(response);
      if (this.outlined && this.outlines.length < this.assembly.placed) this.drawing ??= this.fetchOutlines(signal);
    }
    if (!this.assembly.summary) throw new Error("The stream ended before its summary.");
    await this.drawing;
  }

  advance(seconds: number, slowMotion: boolean): void {
    const allowed = slowMotion ? (this.assembly.pieces * seconds) / SLOW_MOTION_SECONDS : Number.POSITIVE_INFINITY;
    this.revealed = Math.min(this.available, this.revealed + allowed);
  }

  private get available(): number {
    return this.outlined ? this.outlines.length : this.assembly.placed;
  }

  /** Asks again for as long as pieces arrive meanwhile. If the server will not draw, the pieces show as squares. */
  private async fetchOutlines(signal: AbortSignal): Promise<void> {
    try {
      for (let asked = 0; asked < this.assembly.placed; ) {
        asked = this.assembly.placed;
        this.outlines = outlinesOf(await drawAssembly(this.call, this.assembly, signal));
      }
    } catch {
      this.cannotDraw = true;
    }
    this.drawing = undefined;
  }
}
