import { create, mergeFromBinary, toBinary } from "@bufbuild/protobuf";
import { type TilePlacements, TilePlacementsSchema } from "@puzzled/api/jigsaw";
import { jigsaw } from "../api/clients.js";
import { PHOTO_PIXELS, type TileSettings, tileSizeFor } from "./settings.js";

/** A photograph that the user has chosen. */
export interface TilePhoto {
  sizeAt(longerSide: number): { width: number; height: number };
  bytesAt(longerSide: number): Promise<Uint8Array>;
  /** The file as it is. */
  original(): Promise<Uint8Array>;
}

export interface TilePuzzle {
  /** The shuffled picture's file. */
  picture: Uint8Array;
  tileSize: number;
  turned: boolean;
  /** Known if the shuffle was made here. */
  answer?: TilePlacements;
}

async function joined(parts: readonly Uint8Array[]): Promise<Uint8Array> {
  return new Uint8Array(await new Blob(parts.map((part) => part.slice())).arrayBuffer());
}

/** Protobuf's merge appends each column. */
export function append(columns: TilePlacements, batch: TilePlacements): void {
  mergeFromBinary(TilePlacementsSchema, columns, toBinary(TilePlacementsSchema, batch));
}

export async function tilePuzzleFor(
  photo: TilePhoto,
  { isShuffled, across, tileSize: givenSize, turned }: TileSettings,
  seed: number,
  signal: AbortSignal,
): Promise<TilePuzzle> {
  if (isShuffled) return { picture: await photo.original(), tileSize: givenSize, turned };
  const tileSize = tileSizeFor(photo.sizeAt(PHOTO_PIXELS), across);
  const request = { image: await photo.bytesAt(PHOTO_PIXELS), tileSize, turned, seed, crop: true };
  const parts: Uint8Array[] = [];
  const answer = create(TilePlacementsSchema);
  for await (const { part } of jigsaw.generateTiles(request, { signal })) {
    if (part.case === "picture") parts.push(part.value);
    else if (part.case === "answer") append(answer, part.value);
  }
  return { picture: await joined(parts), tileSize, turned, answer };
}
