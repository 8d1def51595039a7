import type { DescMessage } from "@bufbuild/protobuf";
import { type Kind, type SubmitRequest, SubmitRequestSchema, SubmitUploadRequestSchema } from "@puzzled/api/jobs";
import { type Call, contentOf, decodeRequest, splitOff } from "@puzzled/rpc/server";
import { single, streamsIn } from "@puzzled/rpc/service";
import { InputError, quote } from "@puzzled/runtime";
import { fieldFor, infoOf, KINDS } from "../kinds.js";
import { taskOf } from "../messages.js";
import { Fingerprint } from "./fingerprint.js";

const MAX_KEY_BYTES = 256;
const MAX_LABELS = 32;
const MAX_LABEL_KEY_BYTES = 63;
const MAX_LABEL_VALUE_BYTES = 256;

export type Settings = Pick<SubmitRequest, "idempotencyKey" | "priority" | "labels">;

function checkAtMost(field: string, what: string, value: number, limit: number): void {
  if (value <= limit) return;
  const facts = { field, value, expected: `at most ${limit}` };
  throw new InputError("LIMIT_EXCEEDED", `${what} is ${value}, and the limit is ${limit}`, facts);
}

export function checkLabels(labels: Record<string, string>): void {
  checkAtMost("labels", "the number of labels", Object.keys(labels).length, MAX_LABELS);
  for (const [key, value] of Object.entries(labels)) {
    if (key === "" || key.includes("=")) {
      const expected = "a key that is not empty and has no =";
      throw new InputError("BAD_LABEL", `a label has the key ${quote(key)}; expected ${expected}`, {
        field: "labels",
        value: key,
        expected,
      });
    }
    checkAtMost(
      "labels",
      `the number of bytes in the label key ${quote(key)}`,
      Buffer.byteLength(key),
      MAX_LABEL_KEY_BYTES,
    );
    checkAtMost(
      "labels",
      `the number of bytes in the label ${quote(key)}`,
      Buffer.byteLength(value),
      MAX_LABEL_VALUE_BYTES,
    );
  }
}

/** The requests of Submit or SubmitUpload, checked as they are read. Its task is left encoded, for the solver to judge. */
export class Submission {
  kind: Kind | undefined;
  private readonly sum = new Fingerprint();

  private constructor(
    readonly isUpload: boolean,
    readonly settings: Settings,
    private readonly first: Uint8Array,
    private readonly rest: AsyncGenerator<Uint8Array>,
  ) {}

  /** Reads the first message. */
  static async open(call: Call): Promise<Submission> {
    const isUpload = streamsIn(call.method);
    const messages = (async function* () {
      yield* isUpload ? call.requests : [await single(call.requests)];
    })();
    const first = await messages.next();
    if (first.done) throw incomplete();
    const tasks = SubmitRequestSchema.fields.filter(({ oneof }) => oneof);
    const { idempotencyKey, priority, labels } = decodeRequest(SubmitRequestSchema, splitOff(first.value, tasks).rest);
    checkAtMost(
      "idempotencyKey",
      "the number of bytes in the idempotency key",
      Buffer.byteLength(idempotencyKey),
      MAX_KEY_BYTES,
    );
    checkLabels(labels);
    return new Submission(isUpload, { idempotencyKey, priority, labels }, first.value, messages);
  }

  /** Known once all the messages have been read. Empty when there is no idempotency key. */
  get fingerprint(): string {
    return this.settings.idempotencyKey ? `${this.kind}-${this.sum}` : "";
  }

  async *messages(): AsyncGenerator<Uint8Array> {
    for (let message = this.first; ; ) {
      const isLast = this.note(message);
      yield message;
      if (isLast) return;
      const next = await this.rest.next();
      // To a server, a cancelled upload looks like one that has ended.
      if (next.done) throw incomplete();
      message = next.value;
    }
  }

  /** Returns whether the task ends with this message. */
  private note(message: Uint8Array): boolean {
    const task = taskOf(message, this.isUpload);
    if (!task) {
      if (this.isUpload && message === this.first) return false;
      const names = [...KINDS.values()].map(({ name }) => name);
      const expected = this.isUpload ? "jigsaw or tiles" : `one of ${names.join(", ")}`;
      throw new InputError("MISSING_FIELD", `the request has no task; expected ${expected}`, {
        field: "task",
        expected,
      });
    }
    if (this.kind && task.kind !== this.kind) {
      const found = `${infoOf(task.kind).name} after ${infoOf(this.kind).name}`;
      throw new InputError("MIXED_UPLOAD", `the upload has ${found}; expected messages of one kind`, { field: "task" });
    }
    this.kind = task.kind;
    const schema = fieldFor(this.isUpload ? SubmitUploadRequestSchema : SubmitRequestSchema, task.kind)
      .message as DescMessage;
    if (this.settings.idempotencyKey) this.sum.add(schema, task.request);
    return !this.isUpload || contentOf(task.request, schema.field.last).some((byte) => byte !== 0);
  }
}

function incomplete(): InputError {
  const facts = { field: "last", expected: "true on the final message" };
  return new InputError("UPLOAD_INCOMPLETE", "the upload ended before a message with `last` set", facts);
}
