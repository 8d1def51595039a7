/** What the user can choose, and the puzzle that it comes to. */
import { FIRST_TILE_SETTINGS, type TileSettings } from "../tiles/settings.js";
import { counted, whole } from "../ui/format.js";
import type { Photo } from "./photo.js";
import type { Size } from "./size.js";

export interface Sample extends Size {
  kind: "sample";
  name: string;
  /** Where picking it puts the slider. */
  repetition: number;
}

export type Source =
  Sample | { kind: "photo"; name: string; photo: Photo } | { kind: "file"; name: string; file: File };

export interface Settings {
  source: Source;
  /** A position on the slider, from 0 for no repeats. */
  repetition: number;
  /** What a photograph is cut into. */
  photoCut: "tiles" | "contours";
  tiles: TileSettings;
  /** Pieces along a photograph's longer side. */
  photoSide: number;
  seed: number;
  /** For a file with no header, such as "12x6". Otherwise empty. */
  fileSize: string;
  anyFirstPiece: boolean;
  /** A file is read as damaged, and a sample or photograph is given SAMPLE_DAMAGE. */
  damaged: boolean;
}

export const SAMPLES: readonly Sample[] = [
  { kind: "sample", name: "Pocket", width: 9, height: 6, repetition: 0 },
  { kind: "sample", name: "Tabletop", width: 33, height: 20, repetition: 0 },
  { kind: "sample", name: "Mural", width: 400, height: 250, repetition: 4 },
  { kind: "sample", name: "Million", width: 1024, height: 1024, repetition: 0 },
];

export const SAMPLE_DAMAGE = { lost: 0.05, strays: 0.05, misread: 0.05 };

export const PHOTO_SIDES = [32, 128, 512, 1024];

export const FIRST_SETTINGS: Settings = {
  source: SAMPLES[2],
  repetition: SAMPLES[2].repetition,
  photoCut: "tiles",
  tiles: FIRST_TILE_SETTINGS,
  photoSide: 512,
  seed: 0,
  fileSize: "",
  anyFirstPiece: false,
  damaged: false,
};

/** The photograph, if it is to be cut into colour tiles. A PGM file, which is grey, never is. */
export function tiledPhoto({ source, photoCut }: Settings): Photo | undefined {
  return source.kind === "photo" && source.photo.scalable && photoCut === "tiles" ? source.photo : undefined;
}

/**
 * At 2n codes, a cell of an n×n puzzle has as many false candidates as true ones, and the search meets a wall.
 * So the slider counts in multiples of n, which makes each stop about as hard at every size.
 */
const CODES_PER_SIDE = [Number.POSITIVE_INFINITY, 16, 8, 4, 3, 2.5, 2.2, 2, 1.5];
const WALL = 2;

export const REPETITION_STOPS = CODES_PER_SIDE.length;

/** The recipe's `codes`, where 0 gives every join its own. */
export function codesFor({ width, height }: Size, repetition: number): number {
  return repetition === 0 ? 0 : Math.ceil(CODES_PER_SIDE[repetition] * Math.sqrt(width * height));
}

export function describeRepetition(size: Size, repetition: number): string {
  if (repetition === 0) return "Never: every join has a code of its own.";
  const codes = codesFor(size, repetition);
  const innerSides = 2 * (2 * size.width * size.height - size.width - size.height);
  const uses = counted(Math.max(1, Math.round(innerSides / codes)), "side");
  const warning = CODES_PER_SIDE[repetition] <= WALL ? " Very hard." : "";
  return `${whole(codes)} codes, each on about ${uses}.${warning}`;
}
