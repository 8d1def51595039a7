// How well pictures of one size are rebuilt, through the library. Nothing here depends on the machine.
import {
  type ColourPicture,
  encodeImage,
  type LayoutToScore,
  readShuffledPicture,
  scoreTiles,
  shuffleTiles,
  solveTiles,
  type TileScore,
} from "@puzzled/jigsaw";
import sharp from "sharp";
import { printTable } from "../harness.js";

interface Case {
  tileSize?: number;
  turned?: boolean;
  /** The share of tiles that is lost. The size is then not given. */
  missing?: number;
  /** The number of pictures in one puzzle. With several, no size is given. */
  mixed?: number;
  /** Saves the shuffled picture as a JPEG of this quality, with its chromas at half size. */
  jpeg?: number;
}

const CASES: Record<string, Case> = {
  "540 upright tiles of 28 pixels": {},
  "The same, turned": { turned: true },
  "2,160 upright tiles of 14 pixels": { tileSize: 14 },
  "A tenth missing, size unknown": { missing: 0.1 },
  "Three pictures mixed, sizes unknown": { mixed: 3 },
  "Shuffled, then saved as JPEG of quality 95": { jpeg: 95 },
};

async function rebuild(pictures: ColourPicture[], seed: number, which: Case): Promise<TileScore> {
  const { tileSize = 28, turned, missing = 0, jpeg } = which;
  const { width, height } = pictures[0];
  const stack = {
    width,
    height: height * pictures.length,
    samples: Buffer.concat(pictures.map(({ samples }) => samples as Uint8Array)),
  };
  const { tiles, answer } = await shuffleTiles(stack, { tileSize, turned, seed });
  const count = Math.round(tiles.count * (1 - missing));
  // An empty row goes between the pictures, so that their borders are no true neighbours.
  const y = answer.y.map((row) => row + Math.floor((row * tileSize) / height));
  const [piece, x, turns] = [answer.piece, answer.x, answer.turns].map((column) => column.slice(0, count));
  const truth: LayoutToScore = { piece, x, y: y.slice(0, count), turns };

  const file =
    jpeg &&
    (await sharp(await encodeImage(tiles.sheet, "png"))
      .jpeg({ quality: jpeg })
      .toBuffer());
  const size = missing > 0 || pictures.length > 1 ? undefined : tiles.size;
  const puzzle = file ? await readShuffledPicture(file, tileSize) : { ...tiles, count, size };
  return scoreTiles(truth, (await solveTiles(puzzle, { turned })).placements);
}

export async function printAccuracy(title: string, pictures: ColourPicture[]): Promise<void> {
  const rows = [];
  for (const [name, which] of Object.entries(CASES)) {
    const { mixed = 1 } = which;
    const scores: TileScore[] = [];
    for (let first = 0; first < pictures.length; first += mixed) {
      const group = Array.from({ length: mixed }, (_, offset) => pictures[(first + offset) % pictures.length]);
      scores.push(await rebuild(group, first, which));
    }
    const sum = (field: keyof TileScore): number => scores.reduce((total, score) => total + Number(score[field]), 0);
    rows.push([
      name,
      `${((100 * sum("score")) / scores.length).toFixed(1)}%`,
      `${sum("perfect")} of ${scores.length}`,
      `${((100 * sum("confident")) / sum("tiles")).toFixed(0)}%`,
      `${((100 * sum("confidentRight")) / sum("confident")).toFixed(2)}%`,
    ]);
  }
  printTable(title, ["Case", "Neighbours kept", "Perfect", "Tiles above 0.99", "Right among those"], rows);
}
