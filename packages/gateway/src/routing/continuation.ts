import { type DescMethod, fromBinary } from "@bufbuild/protobuf";
import { BatchSchema, HeaderSchema, JigsawService, ReconstructResponseSchema, ResumeSchema } from "@puzzled/api/jigsaw";
import { encode, fieldsOf, splitOff, withField } from "@puzzled/rpc/server";
import { streamsOut } from "@puzzled/rpc/service";

/** Follows a call's responses, to know how another replica could carry on from them. */
export interface Continuation {
  /** Notes a response, and says whether the client should get it. */
  accept(response: Uint8Array): boolean;
  /** Whether the client has the whole answer. */
  readonly isFinished: boolean;
  /** Whether a new attempt can follow what the client has. */
  readonly canContinue: boolean;
  /** Grows as the answer advances. */
  readonly progress: number;
  /** The first request of an attempt. */
  firstRequest(original: Uint8Array): Uint8Array;
}

/** Most calls can only start again, and so only while the client has seen nothing. */
class Restart implements Continuation {
  isFinished = false;
  readonly progress = 0;
  canContinue = true;

  accept(_response: Uint8Array): boolean {
    this.canContinue = false;
    return true;
  }

  firstRequest(original: Uint8Array): Uint8Array {
    return original;
  }
}

/** A call with one response is complete once that has come, even if its replica is lost before the status follows. */
class OneResponse extends Restart {
  override accept(response: Uint8Array): boolean {
    this.isFinished = true;
    return super.accept(response);
  }
}

const EVENT = ReconstructResponseSchema.field;
const COLUMNS = BatchSchema.fields.filter(({ fieldKind }) => fieldKind === "list");

/** A reconstruction is taken up after the last batch that was passed on. */
class Resumption implements Continuation {
  readonly canContinue = true;
  isFinished = false;
  /** The offset of the next placement, or 0 before the first batch. */
  progress = 0;
  private token: string | undefined;
  /** Each attempt sends all the parts of a damage report, and the client gets each once. */
  private reportsPassed = 0;
  private reportsSeen = 0;

  constructor(private readonly method: DescMethod) {}

  accept(response: Uint8Array): boolean {
    const [event] = fieldsOf(response);
    if (event?.number === EVENT.header.number) {
      this.reportsSeen = 0;
      if (this.token !== undefined) return false;
      this.token = fromBinary(HeaderSchema, event.content).token;
    } else if (event?.number === EVENT.batch.number) {
      const { offset, count } = fromBinary(BatchSchema, splitOff(event.content, COLUMNS).rest);
      this.progress = offset + count;
    } else if (event?.number === EVENT.report.number) {
      if (++this.reportsSeen <= this.reportsPassed) return false;
      this.reportsPassed++;
    } else if (event?.number === EVENT.summary.number) {
      this.isFinished = true;
    }
    return true;
  }

  /** An offset of 0 is not encoded, so until a batch has passed the client's own offset stands. */
  firstRequest(original: Uint8Array): Uint8Array {
    if (this.token === undefined) return original;
    return withField(
      original,
      this.method.input.field.resume,
      encode(ResumeSchema, { offset: this.progress, token: this.token }),
    );
  }
}

/** A rebuild from tiles starts over, and its new header tells the client to forget what came before. */
class TileRestart extends Restart {
  override accept(response: Uint8Array): boolean {
    const [event] = fieldsOf(response);
    this.isFinished = event?.number === JigsawService.method.rebuildTiles.output.field.summary.number;
    return true;
  }
}

export function continuationOf(method: DescMethod): Continuation {
  if (!streamsOut(method)) return new OneResponse();
  const { reconstruct, reconstructUpload, rebuildTiles, rebuildTilesUpload } = JigsawService.method;
  if (method === reconstruct || method === reconstructUpload) return new Resumption(method);
  return method === rebuildTiles || method === rebuildTilesUpload ? new TileRestart() : new Restart();
}
