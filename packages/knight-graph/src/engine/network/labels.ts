/** What is left of a label when its case and its Unicode form are set aside. */
export function fold(label: string): string {
  return label.normalize("NFC").toLowerCase();
}

/** Finds a label as it is written, or else in another case, provided that only one label reads that way. */
export class LabelIndex {
  private readonly exact = new Map<string, number>();
  private folded: Map<string, number | undefined> | undefined;

  constructor(private readonly labels: readonly string[]) {
    for (const [index, label] of labels.entries()) this.exact.set(label, index);
  }

  find(label: string): number | undefined {
    return this.exact.get(label) ?? this.byFoldedLabel().get(fold(label));
  }

  private byFoldedLabel(): Map<string, number | undefined> {
    if (this.folded) return this.folded;
    this.folded = new Map();
    for (const [index, label] of this.labels.entries()) {
      const key = fold(label);
      this.folded.set(key, this.folded.has(key) ? undefined : index);
    }
    return this.folded;
  }
}
