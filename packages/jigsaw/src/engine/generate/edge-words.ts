import { InputError, type Random } from "@puzzled/runtime";
import { mix, Permutation } from "./scramble.js";
import { Vocabulary } from "./vocabulary.js";

const DEFAULT_WORD_LENGTH = 10;
/** Longer words have room for no more codes than these. */
const ROOMIEST_WORD_LENGTH = 25;

/** Gives each inner edge of a board its word: one of its own, or one drawn evenly from `codes` words. */
export class EdgeWords {
  readonly wordLength: number;
  private readonly vocabulary: Vocabulary;
  /** Pairs of a word and its reversal in use. The remaining codes are palindromes. */
  private readonly pairs: number;
  private readonly pairOrder: Permutation;
  private readonly palindromeOrder: Permutation;
  private readonly key: number;

  constructor(
    edges: number,
    private readonly codes: number | undefined,
    wordLength: number | undefined,
    random: Random,
  ) {
    this.vocabulary = chooseVocabulary(edges, codes, wordLength);
    this.wordLength = this.vocabulary.wordLength;
    this.pairs = Math.min(codes === undefined ? edges : Math.floor(codes / 2), this.vocabulary.pairs);
    this.pairOrder = new Permutation(this.vocabulary.pairs, random);
    this.palindromeOrder = new Permutation(this.vocabulary.palindromes, random);
    this.key = random.int32();
  }

  /** Writes the edge's word as one of its two pieces reads it. The other piece reads it `reversed`. */
  write(edge: number, reversed: boolean, bytes: Uint8Array, at: number): void {
    const { codes, pairs, vocabulary } = this;
    const draw = mix(edge, this.key);
    const code = codes === undefined ? 2 * edge + (draw & 1) : Math.floor((draw / 2 ** 32) * codes);
    const word =
      code < 2 * pairs ? this.pairOrder.at(code >>> 1) : vocabulary.pairs + this.palindromeOrder.at(code - 2 * pairs);
    vocabulary.write(word, reversed !== ((code & 1) === 1), bytes, at);
  }
}

function chooseVocabulary(edges: number, codes: number | undefined, wordLength: number | undefined): Vocabulary {
  const needed = codes ?? 2 * edges;
  const roomIn = ({ pairs, palindromes }: Vocabulary): number => 2 * pairs + (codes === undefined ? 0 : palindromes);
  // An odd number of codes includes one that fits itself.
  const suffices = (vocabulary: Vocabulary): boolean =>
    edges === 0 || (roomIn(vocabulary) >= needed && (needed % 2 === 0 || vocabulary.palindromes > 0));
  const shortestFrom = (shortest: number): Vocabulary | undefined => {
    for (let length = shortest; length <= ROOMIEST_WORD_LENGTH; length++) {
      const vocabulary = new Vocabulary(length);
      if (suffices(vocabulary)) return vocabulary;
    }
    return undefined;
  };

  const chosen =
    wordLength === undefined
      ? (shortestFrom(DEFAULT_WORD_LENGTH) ?? new Vocabulary(ROOMIEST_WORD_LENGTH))
      : new Vocabulary(wordLength);
  if (suffices(chosen)) return chosen;

  const room = roomIn(chosen);
  const demand = codes === undefined ? `distinct sides need ${needed} codes` : `the number of codes is ${needed}`;
  const shortage = room < needed ? `allow only ${room}` : "allow no palindrome, which an odd number needs";
  const wish = room < needed ? "fewer codes" : "an even number";
  const enough = shortestFrom(1)?.wordLength;
  const remedy = enough === undefined ? "" : `use a word length of at least ${enough}, or `;
  throw new InputError(
    "TOO_MANY_CODES",
    `${demand}, but words of length ${chosen.wordLength} ${shortage}; ${remedy}ask for ${wish}`,
    { value: needed, expected: room < needed ? `at most ${room} codes` : "an even number of codes" },
  );
}
