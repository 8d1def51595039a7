import { createHash, timingSafeEqual } from "node:crypto";
import { PuzzledError } from "@puzzled/runtime";
import { ANONYMOUS } from "./callers.js";

/** A token with no name is given as the bare secret. */
export type Token = string | { name: string; secret: string };

function digest(token: string): Buffer {
  return createHash("sha256").update(token).digest();
}

/** The bearer tokens that a server accepts. With none, it accepts every caller. */
export class Tokens {
  private readonly known: { name: string; digest: Buffer }[];

  constructor(tokens: Token[]) {
    this.known = tokens.map((token) =>
      typeof token === "string"
        ? { name: ANONYMOUS, digest: digest(token) }
        : { name: token.name, digest: digest(token.secret) },
    );
  }

  /** The name of the token in the header. Throws UNAUTHENTICATED unless it is a known one. Its time depends on no token. */
  check(authorization: string | undefined): string {
    if (this.known.length === 0) return ANONYMOUS;
    const token = /^bearer +(\S+) *$/i.exec(authorization ?? "")?.[1];
    if (token === undefined) {
      throw new PuzzledError(
        "UNAUTHENTICATED",
        "TOKEN_MISSING",
        'this server needs a token, sent as "authorization: Bearer TOKEN"',
      );
    }
    const offered = digest(token);
    const [match] = this.known.filter((known) => timingSafeEqual(known.digest, offered));
    if (!match) {
      throw new PuzzledError(
        "UNAUTHENTICATED",
        "TOKEN_INVALID",
        "the bearer token is not one that this server accepts",
      );
    }
    return match.name;
  }
}
