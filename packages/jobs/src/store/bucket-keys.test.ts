import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { scratchFolder } from "../test-support/gateway.js";
import { BucketBlobs } from "./bucket-blobs.js";

test("requests are signed with the keys of a container's role", async () => {
  const signed = [];
  const server = createServer((request, response) => {
    const Expiration = new Date(Date.now() + 3_600_000).toISOString();
    const keys = { AccessKeyId: "role-key", SecretAccessKey: "secret", Token: "session", Expiration };
    if (request.url === "/keys") return response.end(JSON.stringify(keys));
    signed.push(request.headers);
    request.resume().on("end", () => response.end());
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  onTestFinished(() => {
    server.close();
    vi.unstubAllEnvs();
  });
  for (const name of Object.keys(process.env)) if (name.startsWith("AWS_")) vi.stubEnv(name, undefined);
  for (const name of ["AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE"])
    vi.stubEnv(name, join(scratchFolder(), "none"));
  vi.stubEnv("AWS_EC2_METADATA_DISABLED", "true");
  vi.stubEnv("AWS_CONTAINER_CREDENTIALS_FULL_URI", `${url}/keys`);

  await new BucketBlobs(`${url}/bucket`, process.env).put("id", "name", Buffer.from("bytes"));
  const authorization = expect.stringContaining("Credential=role-key/");
  expect(signed).toMatchObject([{ authorization, "x-amz-security-token": "session" }]);
});
