/** A larger file is not read whole just to learn its length. */
const MAX_CHECKED_BYTES = 64 * 2 ** 20;

/**
 * An upload of a file that has changed since the user chose it fails as if the network had. Chromium refuses to read such
 * a file. Firefox reads it, but sends it under its old length.
 */
export async function checkUnchanged(file: File): Promise<void> {
  const part = file.size <= MAX_CHECKED_BYTES ? file : file.slice(-1);
  const bytes = await part.arrayBuffer().catch(() => undefined);
  if (bytes?.byteLength !== part.size)
    throw new Error(`${file.name} has changed or moved since it was chosen. Drop it again.`);
}

export async function bytesOf(file: File): Promise<Uint8Array> {
  await checkUnchanged(file);
  return new Uint8Array(await file.arrayBuffer());
}
