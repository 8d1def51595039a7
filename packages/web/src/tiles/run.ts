import { create } from "@bufbuild/protobuf";
import {
  type CheckTilesResponse,
  ImageFormat,
  JigsawService,
  type RebuildTilesResponse,
  TilePlacementsSchema,
  type TileSummary,
} from "@puzzled/api/jigsaw";
import { endpoint, jigsaw } from "../api/clients.js";
import { type Command, curlCall } from "../api/curl.js";
import { noteWaiting, type StreamOptions } from "../api/waiting.js";
import { TileBoard } from "./board.js";
import { append, type TilePuzzle } from "./puzzle.js";

/** One rebuild of a shuffled picture: what has arrived so far. */
export class TileRun {
  readonly command: Command;
  /** Whether the call is in the server's queue. */
  waiting = false;
  /** The shuffled picture, and the tiles' places. Set once the server has taken the puzzle. */
  view: { sheet: ImageBitmap; board: TileBoard } | undefined;
  placements = create(TilePlacementsSchema);
  pictureParts: Uint8Array[] = [];
  summary: TileSummary | undefined;
  score: CheckTilesResponse | undefined;
  private readonly events: (options: StreamOptions) => AsyncIterable<RebuildTilesResponse>;

  constructor(
    readonly puzzle: TilePuzzle,
    seed: number,
  ) {
    const { picture, tileSize, turned } = puzzle;
    const source = { content: { case: "picture", value: picture } } as const;
    const request = { source, options: { tileSize, turned, seed, pictureFormat: ImageFormat.PNG } };
    this.command = curlCall(endpoint(), JigsawService.method.rebuildTiles, request);
    this.events = (options) => jigsaw.rebuildTiles(request, options);
  }

  /** Reads the stream to its end, and then has the result scored if the answer is known. */
  async follow(signal: AbortSignal): Promise<void> {
    for await (const { event } of noteWaiting(this, signal, this.events)) {
      if (event.case === "header") {
        const sheet = await createImageBitmap(new Blob([this.puzzle.picture.slice()]));
        this.view = { sheet, board: new TileBoard(event.value.width, event.value.height) };
        this.placements = create(TilePlacementsSchema);
        this.pictureParts = [];
      } else if (event.case === "draft" && event.value.placements) {
        this.view?.board.takeDraft(event.value.revision, event.value.placements);
      } else if (event.case === "placements") {
        this.view?.board.takeFinal(event.value);
        append(this.placements, event.value);
      } else if (event.case === "picture") this.pictureParts.push(event.value);
      else if (event.case === "summary") this.summary = event.value;
    }
    if (!this.summary) throw new Error("The stream ended before its summary.");
    if (!this.puzzle.answer) return;
    const [answer, placements] = [this.puzzle.answer, this.placements].map(
      (value) => ({ form: { case: "placements", value } }) as const,
    );
    this.score = await jigsaw.checkTiles({ answer, placements }, { signal });
  }

  /** The final placements, as the command writes them. */
  csv(): string {
    const { piece, x, y, turns, confidence, picture, group } = this.placements;
    const rows = piece.map((tile, row) => {
      const chance = Math.floor(1e4 * confidence[row]) / 1e4;
      return `${[tile, x[row], y[row], turns[row], chance, picture[row], group[row]]}\n`;
    });
    return `piece,x,y,turns,confidence,picture,group\n${rows.join("")}`;
  }
}
