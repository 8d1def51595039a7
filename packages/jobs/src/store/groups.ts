const MAX_GROUP_SIZE = 256;

export interface GroupOptions<Request> {
  /** Requests that have a name in common go in separate groups. */
  namesOf?(request: Request): string[];
  /** A group that takes longer than this, as when it waits for a lock, no longer holds up the next. Default: no limit. */
  patienceMs?: number;
}

interface Waiting<Request, Answer> {
  request: Request;
  resolve(answer: Answer | Promise<Answer>): void;
  reject(error: unknown): void;
}

/** Group commit: requests that arrive during one flush to disk, or one round trip, share the next. */
export class Groups<Request, Answer> {
  private waiting: Waiting<Request, Answer>[] = [];
  private isRunning = false;

  /** `run` gives an answer for each request, in their order. */
  constructor(
    private readonly run: (requests: Request[]) => Promise<(Answer | Promise<Answer>)[]>,
    private readonly options: GroupOptions<Request> = {},
  ) {}

  add(request: Request): Promise<Answer> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ request, resolve, reject });
      if (!this.isRunning) void this.runWaiting();
    });
  }

  private async runWaiting(): Promise<void> {
    const { patienceMs } = this.options;
    this.isRunning = true;
    while (this.waiting.length > 0) {
      await new Promise(setImmediate); // The rest of this turn's requests join too.
      let timer: NodeJS.Timeout | undefined;
      await new Promise((goOn) => {
        if (patienceMs) timer = setTimeout(goOn, patienceMs);
        void this.answer(this.takeGroup()).then(goOn);
      });
      clearTimeout(timer);
    }
    this.isRunning = false;
  }

  private async answer(group: Waiting<Request, Answer>[]): Promise<void> {
    try {
      const answers = await this.run(group.map(({ request }) => request));
      for (const [index, { resolve }] of group.entries()) resolve(answers[index]);
    } catch (error) {
      for (const { reject } of group) reject(error);
    }
  }

  private takeGroup(): Waiting<Request, Answer>[] {
    const touched = new Set<string>();
    const [group, left]: Waiting<Request, Answer>[][] = [[], []];
    for (const each of this.waiting.splice(0, MAX_GROUP_SIZE)) {
      const names = this.options.namesOf?.(each.request) ?? [];
      (names.some((name) => touched.has(name)) ? left : group).push(each);
      for (const name of names) touched.add(name);
    }
    this.waiting.unshift(...left);
    return group;
  }
}
