import { InputError } from "@puzzled/runtime";
import { AwsClient } from "aws4fetch";
import { damaged, storeError } from "./errors.js";
import type { BlobStore } from "./store.js";

const BUCKET = "the bucket (--bucket)";
const TIMEOUT_MS = 60_000;
const DEFAULT_REGION = "us-east-1";

/** The text of each `<name>` element in one of S3's replies. Our keys need no escaping. */
function elements(xml: string, name: string): string[] {
  return [...xml.matchAll(new RegExp(`<${name}>([^<]*)</${name}>`, "g"))].map(([, text]) => text);
}

class S3Error extends Error {
  readonly code: string;

  constructor(status: number, xml: string) {
    const [code = `HTTP ${status}`] = elements(xml, "Code");
    super([code, ...elements(xml, "Message")].join(": "));
    this.code = code;
  }
}

/** Blobs as the objects `PREFIX/ID/NAME` of an S3-compatible bucket. */
export class BucketBlobs implements BlobStore {
  private readonly client: AwsClient;
  private readonly bucketUrl: string;
  private readonly prefix: string;

  /** `address` is `s3://BUCKET[/PREFIX]` or `http[s]://HOST/BUCKET[/PREFIX]`. `env` has the usual AWS variables. */
  constructor(address: string, env: NodeJS.ProcessEnv) {
    const [, endpoint, bucket, prefix] =
      /^(?:s3:\/|(https?:\/\/[^/@\s]+))\/([\w.-]+)((?:\/[\w.-]+)*)\/?$/.exec(address) ?? [];
    if (!bucket)
      throw new InputError("BAD_OPTION", "--bucket must be s3://BUCKET[/PREFIX] or http[s]://HOST/BUCKET[/PREFIX]");
    const { AWS_ACCESS_KEY_ID: accessKeyId, AWS_SECRET_ACCESS_KEY: secretAccessKey } = env;
    if (!accessKeyId || !secretAccessKey)
      throw new InputError(
        "BAD_OPTION",
        "--bucket needs AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY in the environment",
      );
    const region = env.AWS_REGION || DEFAULT_REGION;
    const host = endpoint ?? (env.AWS_ENDPOINT_URL?.replace(/\/$/, "") || `https://s3.${region}.amazonaws.com`);
    this.bucketUrl = `${host}/${bucket}`;
    this.prefix = prefix ? `${prefix.slice(1)}/` : "";
    const sessionToken = env.AWS_SESSION_TOKEN;
    this.client = new AwsClient({ accessKeyId, secretAccessKey, sessionToken, region, service: "s3", retries: 3 });
  }

  async put(id: string, name: string, bytes: Uint8Array): Promise<void> {
    const put = (): Promise<unknown> => this.send("PUT", `/${this.prefix}${id}/${name}`, bytes);
    await put()
      .catch(async (error) => {
        if (error.code !== "NoSuchBucket") throw error;
        // Another gateway may make it first. If nobody can, the second put says that it is missing.
        await this.send("PUT", "").catch(() => {});
        await put();
      })
      .catch((error) => Promise.reject(storeError(error, BUCKET)));
  }

  get(id: string, name: string): Promise<Uint8Array> {
    return this.send("GET", `/${this.prefix}${id}/${name}`).catch((error) => {
      throw error.code === "NoSuchKey" ? damaged(`${BUCKET} has no ${id}/${name}`) : storeError(error, BUCKET);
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

  private async send(method: string, path: string, body?: Uint8Array): Promise<Buffer> {
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    const response = await this.client.fetch(this.bucketUrl + path, { method, body, signal });
    const bytes = Buffer.from(await response.arrayBuffer());
    if (!response.ok) throw new S3Error(response.status, String(bytes));
    return bytes;
  }
}
