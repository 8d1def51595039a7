import { readdirSync, readFileSync } from "node:fs";
import type { OutgoingHttpHeaders } from "node:http";
import { extname, join } from "node:path";

const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".svg": "image/svg+xml",
  ".png": "image/png",
};

const POLICY =
  "default-src 'self'; img-src 'self' blob: data:; object-src 'none'; base-uri 'none'; frame-ancestors 'none'";

export interface PageFile {
  headers: OutgoingHttpHeaders;
  body: Buffer;
}

/** The page's files by URL path. They are read once, so no request ever names a path on disk. */
export function loadPage(folder: string): Map<string, PageFile> {
  const names = readdirSync(folder).filter((name) => extname(name) in TYPES);
  return new Map(
    names.map((name) => {
      const body = readFileSync(join(folder, name));
      const headers = {
        "content-type": TYPES[extname(name)],
        "content-length": body.length,
        "content-security-policy": POLICY,
        "cache-control": "no-cache",
      };
      return [name === "index.html" ? "/" : `/${name}`, { headers, body }];
    }),
  );
}
