import { setTimeout as sleep } from "node:timers/promises";
import type { DescField, DescMethod } from "@bufbuild/protobuf";
import { BatchItemSchema, BatchRequestSchema, BatchResponseSchema } from "@puzzled/api/gateway";
import {
  AsyncQueue,
  type Call,
  checkFew,
  decodeRequest,
  encode,
  fieldsOf,
  isBusy,
  splitOff,
  untilAborted,
  withField,
} from "@puzzled/rpc/server";
import { MAX_REPLY_BYTES, single } from "@puzzled/rpc/service";
import { checkLimit, InputError, limitExceeded, toPuzzledError } from "@puzzled/runtime";
import type { GatewayLimits } from "../limits.js";
import type { Forwarder } from "../routing/forwarder.js";
import { callStatus, Subcalls } from "./subcall.js";

const DEFAULT_CONCURRENCY_PER_REPLICA = 4;
/** How many times an item is tried again while every replica is busy. After that, BUSY is the item's result. */
const BUSY_RETRIES = 10;
const MAX_ITEM_FIELDS = 8;

interface Item {
  index: number;
  method: DescMethod;
  /** Where its answer goes in a BatchResponse. */
  field: DescField;
  request: Uint8Array;
}

/** A result, and the way to tell its producer that the client has taken it. */
type Delivery = [response: Uint8Array, taken: () => void];

/** Runs batches. Each service has a queue of its own, so slow items hold up no other service's. */
export class Batcher {
  /** By the number of its field in a BatchItem. */
  private readonly kinds = new Map<number, { forwarder: Forwarder } & Pick<Item, "method" | "field">>();

  constructor(
    forwarders: Forwarder[],
    private readonly limits: GatewayLimits,
  ) {
    for (const forwarder of forwarders) {
      for (const method of forwarder.pool.service.methods) {
        const asked = BatchItemSchema.fields.find(({ message }) => message === method.input);
        if (asked)
          this.kinds.set(asked.number, {
            forwarder,
            method,
            field: BatchResponseSchema.field[asked.localName as never],
          });
      }
    }
  }

  async *invoke(call: Call): AsyncGenerator<Uint8Array> {
    const { taken: items, rest } = splitOff(await single(call.requests), [BatchRequestSchema.field.items], (count) => {
      const limit = this.limits.maxBatchItems;
      if (count > limit)
        throw limitExceeded("maxBatchItems", limit, `the batch has more than ${limit} items`, { field: "items" });
    });
    const { concurrency } = decodeRequest(BatchRequestSchema, rest);
    checkLimit(this.limits, "maxBatchConcurrency", concurrency, "the concurrency", { field: "concurrency" });

    const results = new AsyncQueue<Delivery>();
    const queues = new Map<Forwarder, Item[]>();
    for (const [index, bytes] of items.entries()) {
      try {
        const { forwarder, ...item } = this.parseItem(bytes, index);
        if (!queues.has(forwarder)) queues.set(forwarder, []);
        queues.get(forwarder)?.push(item);
      } catch (error) {
        results.push([failed(index, error), () => {}]);
      }
    }

    const subcalls = new Subcalls(call);
    const runners = [...queues].flatMap(([forwarder, queue]) => {
      const byDefault = DEFAULT_CONCURRENCY_PER_REPLICA * Math.max(1, forwarder.pool.healthy.length);
      const shared = queue.values();
      const length = concurrency || Math.min(byDefault, this.limits.maxBatchConcurrency);
      return Array.from({ length }, () => runItems(shared, forwarder, subcalls, results));
    });
    Promise.all(runners).then(
      () => results.end(),
      (error) => results.abort(error),
    );
    try {
      for await (const [response, taken] of results) {
        yield response;
        taken();
      }
    } finally {
      subcalls.cancel();
    }
  }

  private parseItem(bytes: Uint8Array, index: number): Item & { forwarder: Forwarder } {
    let item: (Item & { forwarder: Forwarder }) | undefined;
    let fields = 0;
    for (const { number, content } of fieldsOf(bytes)) {
      checkFew(++fields, MAX_ITEM_FIELDS);
      const kind = this.kinds.get(number);
      if (kind) item = { ...kind, index, request: content };
    }
    if (item) return item;
    throw new InputError("MISSING_FIELD", `item ${index} holds no request that this gateway knows`, {
      field: `items[${index}]`,
    });
  }
}

/** Takes items one at a time, and waits for each result to be read, so a slow reader slows the batch. */
async function runItems(
  items: Iterable<Item>,
  forwarder: Forwarder,
  subcalls: Subcalls,
  results: AsyncQueue<Delivery>,
): Promise<void> {
  for (const item of items) {
    const response = await answer(item, forwarder, subcalls).catch((error) => failed(item.index, error));
    await untilAborted(subcalls.signal, new Promise<void>((taken) => results.push([response, taken])));
  }
}

async function answer(item: Item, forwarder: Forwarder, subcalls: Subcalls): Promise<Uint8Array> {
  for (let retries = 0; ; retries++) {
    try {
      const content = await single(forwarder.invoke(subcalls.create(item.method, item.request)));
      const response = withField(encode(BatchResponseSchema, { index: item.index, status: {} }), item.field, content);
      if (response.length <= MAX_REPLY_BYTES) return response;
      throw new InputError("LIMIT_EXCEEDED", `the reply is too large for a batch; call ${item.method.name} by itself`);
    } catch (error) {
      const failure = toPuzzledError(error);
      if (!isBusy(failure) || retries === BUSY_RETRIES) throw failure;
      await untilAborted(subcalls.signal, sleep(failure.facts.retryAfterMs));
    }
  }
}

function failed(index: number, error: unknown): Uint8Array {
  return encode(BatchResponseSchema, { index, status: callStatus(toPuzzledError(error)) });
}
