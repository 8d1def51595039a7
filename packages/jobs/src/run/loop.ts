/** Runs `pass` again and again: after a pause, or sooner when woken. Passes never overlap. */
export class Loop {
  private isStopped = false;
  private isWoken = false;
  private endPause: (() => void) | undefined;
  private readonly ended: Promise<void>;

  /** `pass` must not throw. */
  constructor(pass: () => Promise<void>, pauseMs: number) {
    this.ended = this.run(pass, pauseMs);
  }

  wake(): void {
    this.isWoken = true;
    this.endPause?.();
  }

  /** Resolves once the pass that is under way has ended. */
  stop(): Promise<void> {
    this.isStopped = true;
    this.wake();
    return this.ended;
  }

  private async run(pass: () => Promise<void>, pauseMs: number): Promise<void> {
    for (;;) {
      await new Promise(setImmediate);
      if (this.isStopped) return;
      this.isWoken = false;
      await pass();
      if (this.isWoken) continue;
      let timer: NodeJS.Timeout | undefined;
      await new Promise<void>((resolve) => {
        this.endPause = resolve;
        timer = setTimeout(resolve, pauseMs).unref();
      });
      clearTimeout(timer);
    }
  }
}
