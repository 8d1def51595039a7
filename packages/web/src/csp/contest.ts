import { Algorithm, CspService } from "@puzzled/api/csp";
import { csp, endpoint } from "../api/clients.js";
import { type Command, curlCall } from "../api/curl.js";
import { noteWaiting } from "../api/waiting.js";
import { describeClash } from "./boards/clashes.js";
import type { Diagram, Posed } from "./problem.js";
import { algorithmName, type Settings } from "./settings.js";
import { Trace } from "./trace.js";

/** In slow motion, the least time in which the whole time axis is crossed. */
const SLOW_MOTION_SECONDS = 2.5;
/** Earlier moments are drawn as this one, since the time axis is logarithmic. */
const EARLIEST_SECONDS = 1e-5;

/** Two searches of one problem, and the moment of them that is on the screen. */
export class Contest {
  readonly diagram: Diagram;
  readonly note: string | undefined;
  /** Why a sudoku needs no search, if two of its given numbers clash. */
  readonly clash: string | undefined;
  readonly traces: Trace[];
  readonly commands: Command[];
  /** In seconds of search. It never runs ahead of the streams. */
  moment = 0;
  /** False while the user holds the moment at an earlier one. */
  private following = true;
  private readonly requests: Parameters<typeof csp.solveStream>[0][];

  constructor(settings: Settings, { problem, legible = problem, diagram, note }: Posed) {
    const { seed, timeLimitSeconds } = settings;
    this.diagram = diagram;
    this.note = note;
    this.clash = diagram.kind === "sudoku" ? describeClash(diagram.given, diagram.boxWidth) : undefined;
    // Only a complete search would tell the command's user that a clash leaves no solution.
    const algorithms = this.clash ? [Algorithm.COMPLETE] : settings.algorithms;
    this.traces = algorithms.map((algorithm) => new Trace(algorithm));
    const options = algorithms.map((algorithm) => ({ algorithm, seed, timeLimitSeconds }));
    this.requests = options.map((options) => ({ problem, options, progressValues: true, omitSolutionValues: true }));
    this.commands = [...new Set(algorithms)].map((algorithm, at) => {
      const stem = algorithmName(algorithm).toLowerCase();
      return curlCall(endpoint(), CspService.method.solveStream, { problem: legible, options: options[at] }, stem);
    });
  }

  /** The times of the first and last samples, if there are any. */
  get span(): [first: number, last: number] | undefined {
    const times = this.traces.flatMap(({ samples }) =>
      [samples[0], samples.at(-1)].flatMap((end) => end?.seconds ?? []),
    );
    if (times.length === 0) return undefined;
    return [Math.max(EARLIEST_SECONDS, Math.min(...times)), Math.max(EARLIEST_SECONDS, ...times)];
  }

  get caughtUp(): boolean {
    return !this.following || this.moment >= (this.span?.[1] ?? 0);
  }

  /** Reads both streams to their ends. */
  async follow(signal: AbortSignal): Promise<void> {
    if (this.clash) return;
    await Promise.all(
      this.traces.map(async (trace, at) => {
        const responses = noteWaiting(trace, signal, (options) => csp.solveStream(this.requests[at], options));
        for await (const response of responses) trace.take(response);
      }),
    );
  }

  advance(seconds: number, slowMotion: boolean): void {
    if (!this.span || !this.following) return;
    const [first, last] = this.span;
    const eased = Math.max(first, this.moment) * (last / first) ** (seconds / SLOW_MOTION_SECONDS);
    this.moment = slowMotion ? Math.min(last, eased) : last;
  }

  /** Shows the moment at a share of the way along the time axis. From the end, it follows the streams again. */
  seek(share: number): void {
    if (!this.span) return;
    const [first, last] = this.span;
    this.following = share >= 1;
    this.moment = this.following ? last : first * (last / first) ** share;
  }
}
