/** Turns a picture file into one that the service can cut. */
import type { Size } from "./size.js";

export interface Photo {
  /** Whether `longerSide` has any effect. */
  scalable: boolean;
  sizeAt(longerSide: number): Size;
  /** A PNG or PGM file of that size. */
  bytesAt(longerSide: number): Promise<Uint8Array>;
  /** The file as it is. */
  original(): Promise<Uint8Array>;
}

const HEAD_BYTES = 1024;
/** PNG, JPEG, GIF and WebP, read as Windows-1252. */
const SIGNATURES = /^(‰PNG|ÿØÿ|GIF8[79]a|RIFF.{4}WEBP)/s;
const PGM_HEADER = /^P[25]\s+(\d+)\s+(\d+)\s/;

/** Shrinks, and never enlarges. */
function fitWithin({ width, height }: Size, longerSide: number): Size {
  const scale = Math.min(1, longerSide / Math.max(width, height));
  return { width: Math.max(1, Math.round(width * scale)), height: Math.max(1, Math.round(height * scale)) };
}

async function bytesOf(blob: Blob): Promise<Uint8Array> {
  return new Uint8Array(await blob.arrayBuffer());
}

async function toPng(bitmap: ImageBitmap, { width, height }: Size): Promise<Uint8Array> {
  const canvas = new OffscreenCanvas(width, height);
  const context = canvas.getContext("2d") as OffscreenCanvasRenderingContext2D;
  context.fillStyle = "white";
  context.fillRect(0, 0, width, height);
  context.imageSmoothingQuality = "high";
  context.drawImage(bitmap, 0, 0, width, height);
  return bytesOf(await canvas.convertToBlob({ type: "image/png" }));
}

/** Resolves with nothing if the file is not a picture, and fails if it cannot be read or is a broken one. */
export async function readPhoto(file: File): Promise<Photo | undefined> {
  const headBytes = await bytesOf(file.slice(0, HEAD_BYTES)).catch(() => {
    throw new Error(`${file.name} cannot be read. Is it a folder?`);
  });
  const head = new TextDecoder("windows-1252").decode(headBytes);

  // Browsers do not read PGM, but the service does.
  const pgm = PGM_HEADER.exec(head.replace(/#.*/g, ""));
  if (pgm) {
    const size = { width: Number(pgm[1]), height: Number(pgm[2]) };
    const bytes = await bytesOf(file);
    return { scalable: false, sizeAt: () => size, bytesAt: async () => bytes, original: async () => bytes };
  }

  if (!file.type.startsWith("image/") && !SIGNATURES.test(head)) return undefined;
  const bitmap = await createImageBitmap(file).catch(() => {
    throw new Error(`This browser cannot read ${file.name} as a picture. It takes PNG, JPEG, WebP, GIF and PGM.`);
  });
  const sizeAt = (longerSide: number): Size => fitWithin(bitmap, longerSide);
  const bytes = await bytesOf(file);
  return {
    scalable: true,
    sizeAt,
    bytesAt: (longerSide) => toPng(bitmap, sizeAt(longerSide)),
    original: async () => bytes,
  };
}
