import { InputError, limitExceeded } from "@puzzled/runtime";

/** What every reader of text files accepts. */
export interface EncodingOption {
  /** The encoding of a file's bytes, such as "windows-1250". Default: UTF-8, UTF-16 or Windows-1252, as the bytes show. */
  encoding?: string;
}

export interface TextOptions extends EncodingOption {
  /** The most bytes accepted, counted after gzip is undone. */
  maxBytes: number;
  /** The limit that `maxBytes` comes from, or null for a bound that cannot be set. Default: "maxFileBytes". */
  limitName?: string | null;
  /** Told of each large allocation before it is made. It may throw to refuse. */
  reserve?: (bytes: number) => void;
}

export function tooLarge({ maxBytes, limitName = "maxFileBytes" }: TextOptions): InputError {
  const found = `the file holds more than ${maxBytes} bytes of text`;
  if (limitName !== null) return limitExceeded(limitName, maxBytes, found);
  return new InputError("LIMIT_EXCEEDED", `${found}, the most that is read whole; split it`, {
    expected: `at most ${maxBytes}`,
  });
}
