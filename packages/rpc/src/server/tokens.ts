import { createHash, timingSafeEqual } from "node:crypto";
import { PuzzledError } from "@puzzled/runtime";

function digest(token: string): Buffer {
  return createHash("sha256").update(token).digest();
}

/** The bearer tokens that a server accepts. With none, it accepts every caller. */
export class Tokens {
  private readonly digests: Buffer[];

  constructor(tokens: string[]) {
    this.digests = tokens.map(digest);
  }

  /** Throws UNAUTHENTICATED unless the header holds a known token. Its time depends on no token. */
  check(authorization: string | undefined): void {
    if (this.digests.length === 0) return;
    const token = /^bearer +(\S+) *$/i.exec(authorization ?? "")?.[1];
    if (token === undefined) {
      throw new PuzzledError(
        "UNAUTHENTICATED",
        "TOKEN_MISSING",
        'this server needs a token, sent as "authorization: Bearer TOKEN"',
      );
    }
    const offered = digest(token);
    if (this.digests.filter((known) => timingSafeEqual(known, offered)).length === 0) {
      throw new PuzzledError(
        "UNAUTHENTICATED",
        "TOKEN_INVALID",
        "the bearer token is not one that this server accepts",
      );
    }
  }
}
