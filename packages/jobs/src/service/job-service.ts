import { setMaxListeners } from "node:events";
import type { DescMessage, MessageShape } from "@bufbuild/protobuf";
import * as api from "@puzzled/api/jobs";
import { type Call, callerOf, decodeRequest, encode, onAbort, SMALL_MESSAGE_BYTES } from "@puzzled/rpc/server";
import { single } from "@puzzled/rpc/service";
import { InputError, PuzzledError, quote, toPuzzledError } from "@puzzled/runtime";
import { validate as isUuid } from "uuid";
import type { Repository } from "../lifecycle/repository.js";
import { waitingBecause } from "../lifecycle/revision.js";
import type { Dispatcher } from "../run/dispatcher.js";
import type { Solvers } from "../run/solvers.js";
import { type JobRecord, serviceOf } from "../store/record.js";
import { download } from "./download.js";
import { describe } from "./outcome.js";
import { checkLabels } from "./submission.js";
import { submit } from "./submit.js";
import { watch } from "./watch.js";

const DEFAULT_PAGE_SIZE = 50;
/** A page of this many jobs fits in 4 MB, even with the longest labels. */
const MAX_PAGE_SIZE = 200;

type Responses = AsyncGenerator<Uint8Array>;

async function requestOf<D extends DescMessage>(schema: D, call: Call): Promise<MessageShape<D>> {
  const bytes = await single(call.requests);
  if (bytes.length > SMALL_MESSAGE_BYTES)
    throw new InputError(
      "LIMIT_EXCEEDED",
      `the request has more than ${SMALL_MESSAGE_BYTES} bytes, the most that this method takes`,
    );
  const request = decodeRequest(schema, bytes);
  if ("id" in request && request.id === "")
    throw new InputError("MISSING_FIELD", "the request has no id; expected the id of a job", { field: "id" });
  return request;
}

function checkKnown(field: string, value: number, values: object): void {
  if (!(value in values))
    throw new InputError("UNKNOWN_VALUE", `${field} is ${value}, which this server does not know`, { field, value });
}

/** The methods of JobService, from encoded requests to encoded responses. */
export class JobHandlers implements Record<keyof typeof api.JobService.method, (call: Call) => Responses> {
  private readonly closing = new AbortController();

  constructor(
    private readonly repository: Repository,
    private readonly solvers: Solvers,
    private readonly dispatcher: Dispatcher,
  ) {
    setMaxListeners(0, this.closing.signal);
  }

  async *submit(call: Call): Responses {
    const { record, existed } = await submit(this.repository, this.dispatcher, call, callerOf(call));
    yield encode(call.method.output, { job: this.shown(record), existed });
  }

  submitUpload(call: Call): Responses {
    return this.submit(call);
  }

  async *get(call: Call): Responses {
    const { id } = await requestOf(api.GetRequestSchema, call);
    yield* this.reading(id, call, async function* (segments, job) {
      yield await describe(segments, job);
    });
  }

  async *list(call: Call): Responses {
    const { pageSize, pageToken, state, kind, labels } = await requestOf(api.ListRequestSchema, call);
    checkKnown("state", state, api.State);
    checkKnown("kind", kind, api.Kind);
    checkLabels(labels);
    if (pageToken && !isUuid(pageToken)) {
      const message = `the page token is ${quote(pageToken)}; expected the next_page_token of an earlier page`;
      throw new InputError("BAD_PAGE_TOKEN", message, { field: "pageToken", value: pageToken });
    }
    const size = Math.min(pageSize || DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE);
    const filter = { caller: callerOf(call), state, kind, labels, before: pageToken || undefined };
    const found = await this.repository.records.list(filter, size + 1);
    const jobs = found.slice(0, size).map((record) => this.shown(record));
    yield encode(api.ListResponseSchema, { jobs, nextPageToken: found.length > size ? jobs[size - 1].id : "" });
  }

  async *cancel(call: Call): Responses {
    const { id } = await requestOf(api.CancelRequestSchema, call);
    const { job } = await this.repository.update(id, callerOf(call), (revision) =>
      revision.base.job.done ? undefined : revision.finish(api.State.CANCELLED, this.repository.limits),
    );
    yield encode(api.CancelResponseSchema, { job });
  }

  async *delete(call: Call): Responses {
    const { id } = await requestOf(api.DeleteRequestSchema, call);
    const { job } = await this.repository.update(id, callerOf(call), (revision) => revision.delete());
    await this.repository.purge(job.id).catch(() => {}); // The job is gone, and a janitor will remove its files.
    yield encode(api.DeleteResponseSchema, {});
  }

  async *watch(call: Call): Responses {
    const request = await requestOf(api.WatchRequestSchema, call);
    const either = new AbortController();
    const listening = [call.signal, this.closing.signal].map((signal) =>
      onAbort(signal, (error) => either.abort(error)),
    );
    try {
      yield* watch(this.repository, request, callerOf(call), { ...call, signal: either.signal });
    } catch (error) {
      throw await this.explain(error, request.id, call);
    } finally {
      for (const stop of listening) stop();
    }
  }

  async *download(call: Call): Responses {
    const { id, file } = await requestOf(api.DownloadRequestSchema, call);
    yield* this.reading(id, call, (segments, job) => download(file, job, segments, call, this.solvers));
  }

  /** Ends every Watch, which would otherwise hold up a shutdown. Its viewer carries on at another gateway. */
  endWatches(): void {
    const message = "the gateway is shutting down; watch again from the next offset";
    this.closing.abort(new PuzzledError("UNAVAILABLE", "SHUTTING_DOWN", message));
  }

  private async *reading(
    id: string,
    call: Call,
    read: (segments: Repository["segments"], job: api.Job) => Responses,
  ): Responses {
    const record = await this.repository.find(id, callerOf(call));
    try {
      yield* read(this.repository.segments, this.shown(record));
    } catch (error) {
      throw await this.explain(error, id, call);
    }
  }

  /** Events that vanish under a reader are no damage if their job has just been deleted: that throws NOT_FOUND. */
  private async explain(error: unknown, id: string, call: Call): Promise<unknown> {
    if (toPuzzledError(error).code === "DATA_LOSS") await this.repository.find(id, callerOf(call));
    return error;
  }

  private shown({ job }: JobRecord): api.Job {
    const service = serviceOf(job.kind);
    if (job.state !== api.State.QUEUED) return job;
    const obstacle = this.dispatcher.obstacleFor(job.caller, service);
    if (this.solvers.isServing(service)) return obstacle ? { ...job, detail: waitingBecause(obstacle) } : job;
    const what = service === "batch" ? "any service" : `the ${service} service`;
    return { ...job, detail: `waiting for a replica of ${what}; none is serving` };
  }
}
