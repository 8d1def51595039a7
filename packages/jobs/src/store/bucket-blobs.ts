import { once } from "node:events";
import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { brotliCompress, brotliDecompress, constants } from "node:zlib";
import { InputError } from "@puzzled/runtime";
import { AwsV4Signer } from "aws4fetch";
import { type BucketKeys, bucketKeys } from "./bucket-keys.js";
import { damaged, storeError } from "./errors.js";
import { free } from "./free.js";
import type { BlobStore } from "./store.js";

const BUCKET = "the bucket (--bucket)";
const MISSING = ["NoSuchKey", "NoSuchBucket"];
const TIMEOUT_MS = 30_000;
const RETRIES = 3;
const RETRY_MS = 100;
const DEFAULT_REGION = "us-east-1";
/** At its lowest quality, Brotli shrinks a puzzle to under a third in less time than sending the rest would take. */
const BROTLI = {
  params: { [constants.BROTLI_PARAM_QUALITY]: 0, [constants.BROTLI_PARAM_LGWIN]: 18 },
  chunkSize: 2 ** 21,
};

/** The text of each `<name>` element in one of S3's replies. Our keys need no escaping. */
function elements(xml: string, name: string): string[] {
  return [...xml.matchAll(new RegExp(`<${name}>([^<]*)</${name}>`, "g"))].map(([, text]) => text);
}

class S3Error extends Error {
  readonly code: string;

  constructor(
    readonly status: number,
    xml: string,
  ) {
    const [code = `HTTP ${status}`] = elements(xml, "Code");
    super([code, ...elements(xml, "Message")].join(": "));
    this.code = code;
  }
}

/** Blobs as the objects `PREFIX/ID/NAME.br` of an S3-compatible bucket, compressed with Brotli. */
export class BucketBlobs implements BlobStore {
  private readonly keys: () => Promise<BucketKeys>;
  private readonly signing: { region: string; service: string; cache: Map<string, ArrayBuffer> };
  private readonly bucketUrl: string;
  private readonly prefix: string;

  /** `address` is `s3://BUCKET[/PREFIX]` or `http[s]://HOST/BUCKET[/PREFIX]`. `env` has the usual AWS variables. */
  constructor(address: string, env: NodeJS.ProcessEnv) {
    const [, endpoint, bucket, prefix] =
      /^(?:s3:\/|(https?:\/\/[^/@\s]+))\/([\w.-]+)((?:\/[\w.-]+)*)\/?$/.exec(address) ?? [];
    if (!bucket)
      throw new InputError("BAD_OPTION", "--bucket must be s3://BUCKET[/PREFIX] or http[s]://HOST/BUCKET[/PREFIX]");
    this.keys = bucketKeys(env);
    const region = env.AWS_REGION || DEFAULT_REGION;
    const host = endpoint ?? (env.AWS_ENDPOINT_URL?.replace(/\/$/, "") || `https://s3.${region}.amazonaws.com`);
    this.bucketUrl = `${host}/${bucket}`;
    this.prefix = prefix ? `${prefix.slice(1)}/` : "";
    this.signing = { region, service: "s3", cache: new Map() };
  }

  async put(id: string, name: string, bytes: Uint8Array): Promise<void> {
    const compressed = await promisify(brotliCompress)(bytes, BROTLI);
    const put = (): Promise<unknown> => this.send("PUT", `/${this.prefix}${id}/${name}.br`, compressed);
    await put()
      .catch(async (error) => {
        if (error.code !== "NoSuchBucket") throw error;
        // Another gateway may make it first. If nobody can, the second put says that it is missing.
        await this.send("PUT", "").catch(() => {});
        await put();
      })
      .catch((error) => Promise.reject(storeError(error, BUCKET)));
    free(compressed);
  }

  async get(id: string, name: string): Promise<Uint8Array> {
    const key = `${id}/${name}.br`;
    const compressed = await this.send("GET", `/${this.prefix}${key}`).catch((error) => {
      throw MISSING.includes(error.code) ? damaged(`${BUCKET} has no ${key}`) : storeError(error, BUCKET);
    });
    return promisify(brotliDecompress)(compressed, { chunkSize: BROTLI.chunkSize }).catch(() => {
      throw damaged(`${key} in ${BUCKET} cannot be decompressed`);
    });
  }

  async removeAll(id: string): Promise<void> {
    try {
      for (let isTruncated = true; isTruncated; ) {
        const page = String(
          await this.send("GET", `?list-type=2&prefix=${encodeURIComponent(`${this.prefix}${id}/`)}`),
        );
        for (const key of elements(page, "Key")) await this.send("DELETE", `/${key}`);
        isTruncated = elements(page, "IsTruncated")[0] === "true";
      }
    } catch (error) {
      if ((error as S3Error).code !== "NoSuchBucket") throw storeError(error, BUCKET);
    }
  }

  /** Asks for an object that does not exist. To be told so, the server must be up and accept the keys. */
  async check(): Promise<void> {
    await this.send("GET", `/${this.prefix}probe`).catch((error) => {
      if (!MISSING.includes(error.code)) throw storeError(error, BUCKET);
    });
  }

  /** Every request here can safely be repeated, so one that meets a passing fault is. */
  private async send(method: string, path: string, body?: Uint8Array): Promise<Buffer> {
    for (let retries = 0; ; await sleep(RETRY_MS * 2 ** retries++)) {
      try {
        return await this.sendOnce(method, this.bucketUrl + path, body);
      } catch (error) {
        if (retries === RETRIES || (error instanceof S3Error && error.status < 500 && error.status !== 429))
          throw error;
      }
    }
  }

  /** Node's `fetch` would copy each body several times over. */
  private async sendOnce(method: string, address: string, body?: Uint8Array): Promise<Buffer> {
    const keys = await this.keys();
    const { url, headers } = await new AwsV4Signer({ ...this.signing, ...keys, method, url: address }).sign();
    const options = { method, headers: Object.fromEntries(headers), signal: AbortSignal.timeout(TIMEOUT_MS) };
    const request = (url.protocol === "https:" ? https : http).request(url, options).end(body);
    request.on("error", () => {}); // Once there is a response, a failure shows in reading that.
    const [response]: IncomingMessage[] = await once(request, "response");
    const bytes = Buffer.concat(await response.toArray());
    const status = response.statusCode ?? 0;
    if (status < 300) return bytes;
    request.destroy(); // A refusal may come while the body is still being sent.
    throw new S3Error(status, String(bytes));
  }
}
