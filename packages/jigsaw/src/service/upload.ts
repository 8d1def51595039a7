import type * as wire from "@puzzled/api/jigsaw";
import { InputError } from "@puzzled/runtime";

/** What an upload can hold, named as in the protos. */
interface Contents {
  settings: Pick<wire.ReconstructUploadRequest, "options" | "resume">;
  readOptions: wire.ReadOptions | undefined;
  data: Uint8Array;
  pieceList: wire.PieceList;
  packedPieces: wire.PackedPieces;
  answerData: Uint8Array;
  placements: wire.Placements;
  placementsData: Uint8Array;
}

type Kind = keyof Contents;
type Part = { [K in Kind]: { case: K; value: Contents[K] } }[Kind];
type Message = wire.ReconstructUploadRequest | wire.CheckUploadRequest;

/** An upload holds a puzzle, then perhaps an answer, then perhaps placements. */
function stageOf(kind: Kind): number {
  if (kind === "placements" || kind === "placementsData") return 2;
  return kind === "answerData" ? 1 : 0;
}

async function* partsOf(messages: AsyncIterable<Message>): AsyncGenerator<Part> {
  let isFirstMessage = true;
  let isFirstChunk = true;
  for await (const message of messages) {
    if (isFirstMessage && !("content" in message)) yield { case: "settings", value: message };
    isFirstMessage = false;
    const content = "content" in message ? message.content : ({ case: "chunk", value: message.chunk } as const);
    if (content.case !== "chunk") {
      if (content.case) yield content;
    } else if (content.value) {
      if (isFirstChunk) yield { case: "readOptions", value: content.value.readOptions };
      isFirstChunk = false;
      if (content.value.content.case) yield content.value.content;
    }
    if (message.last) return;
  }
  // To a server, a cancelled upload looks like one that has ended.
  const facts = { field: "last", expected: "true on the final message" };
  throw new InputError("UPLOAD_INCOMPLETE", "the upload ended before a message with `last` set", facts);
}

/** The contents of an upload in order, however they were spread over its messages. */
export class Upload {
  private readonly parts: AsyncGenerator<Part>;
  private ahead: Part | undefined;

  constructor(messages: AsyncIterable<Message>) {
    this.parts = partsOf(messages);
  }

  /** What comes next, or undefined at the end. */
  async nextKind(): Promise<Kind | undefined> {
    this.ahead ??= (await this.parts.next()).value;
    return this.ahead?.case;
  }

  /** The next part, if it is of this kind. */
  async take<K extends Kind>(kind: K): Promise<Contents[K] | undefined> {
    if ((await this.nextKind()) !== kind) return undefined;
    const value = this.ahead?.value as Contents[K];
    this.ahead = undefined;
    return value;
  }

  /** A run of parts of one kind. Only a part of a later stage may follow. */
  async *takeRun<K extends Kind>(kind: K): AsyncGenerator<Contents[K]> {
    for (let value = await this.take(kind); value; value = await this.take(kind)) yield value;
    const next = await this.nextKind();
    if (next === undefined || stageOf(next) > stageOf(kind)) return;
    const expected = "the puzzle in one form, then any answer, then any placements in one form";
    throw new InputError("MIXED_UPLOAD", `the upload has ${next} after ${kind}; expected ${expected}`, { expected });
  }
}
