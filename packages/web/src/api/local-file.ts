/** A browser refuses to read a file that has changed since the user chose it, and reports that as a network failure. */
export async function checkUnchanged(file: File): Promise<void> {
  try {
    await file.slice(0, 1).arrayBuffer();
  } catch {
    throw new Error(`${file.name} has changed or moved since it was chosen. Drop it again.`);
  }
}

export async function bytesOf(file: File): Promise<Uint8Array> {
  await checkUnchanged(file);
  return new Uint8Array(await file.arrayBuffer());
}
