import { InputError } from "@puzzled/runtime";

export interface BucketKeys {
  accessKeyId: string;
  secretAccessKey: string;
  sessionToken?: string;
}

/** Each names a source of keys that AWS's own library knows: a pod's role, a container's role, or a profile. */
const SOURCES = [
  "AWS_WEB_IDENTITY_TOKEN_FILE",
  "AWS_CONTAINER_CREDENTIALS_FULL_URI",
  "AWS_CONTAINER_CREDENTIALS_RELATIVE_URI",
  "AWS_PROFILE",
];

/** The way to get keys that are valid now. The environment must name their source, so that a missing one shows at the start. */
export function bucketKeys(env: NodeJS.ProcessEnv): () => Promise<BucketKeys> {
  const {
    AWS_ACCESS_KEY_ID: accessKeyId,
    AWS_SECRET_ACCESS_KEY: secretAccessKey,
    AWS_SESSION_TOKEN: sessionToken,
  } = env;
  if (accessKeyId && secretAccessKey) return async () => ({ accessKeyId, secretAccessKey, sessionToken });
  if (!SOURCES.some((name) => env[name]) && env.AWS_EC2_METADATA_DISABLED !== "false") {
    const others = `${SOURCES.join(", ")}, or AWS_EC2_METADATA_DISABLED=false for an instance's role`;
    throw new InputError(
      "BAD_OPTION",
      `--bucket needs AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY in the environment, or one of ${others}`,
    );
  }
  // The provider keeps the keys, and renews them before they expire.
  let provider: Promise<() => Promise<BucketKeys>> | undefined;
  return async () => {
    provider ??= import("@aws-sdk/credential-provider-node").then(({ defaultProvider }) => defaultProvider());
    return (await provider)();
  };
}
