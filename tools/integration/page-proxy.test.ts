import { once } from "node:events";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { expect } from "vitest";
import { scratchFolder, serve, succeed } from "../e2e/support.js";
import { eventually, figure, pageTests, shownCommands, status } from "./page-support.js";
import { needs } from "./support.js";

const test = pageTests();
const cwd = scratchFolder();

/** A stream, a file's upload and a single call all reach `base`. */
async function useThePage(page, base) {
  await page.getByLabel("Pocket").check();
  await eventually(() => figure(page, "Placed")).toBe("54 of 54");
  const buffer = Buffer.from("1 1 3\n=== === === === 7\n");
  await page.getByLabel("Puzzle file or photograph").setInputFiles({ name: "one.txt", mimeType: "text/plain", buffer });
  await eventually(() => figure(page, "Placed")).toBe("1 of 1");
  expect(await shownCommands(page)).toContain(`${base}/v1/jigsaw/reconstruct`);
  await page.getByRole("link", { name: "Knight" }).click();
  await status(page, "Path found");
}

test("the page works over TLS", async ({ open, onTestFinished, skip }) => {
  const selfSigned =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost -out cert.pem -keyout key.pem";
  await succeed(needs({ skip }, "openssl"), selfSigned.split(" "), { cwd });
  const server = await serve(["--tls-cert", join(cwd, "cert.pem"), "--tls-key", join(cwd, "key.pem")]);
  onTestFinished(() => server.stop("SIGKILL"));
  const httpUrl = server.httpUrl.replace("http:", "https:");
  await useThePage(await open("jigsaw", { server: { ...server, httpUrl }, ignoreHTTPSErrors: true }), httpUrl);
});

test("the page works under a proxy's path prefix", async ({ open, server, onTestFinished }) => {
  const outside = [];
  const proxy = createServer((incoming, outgoing) => {
    const { url, method, headers } = incoming;
    if (!url.startsWith("/tools/puzzled/")) {
      outside.push(url);
      return outgoing.writeHead(404).end();
    }
    const forwarded = request(server.httpUrl + url.slice("/tools/puzzled".length), { method, headers }, (reply) =>
      reply.on("error", () => outgoing.destroy()).pipe(outgoing.writeHead(reply.statusCode, reply.headers)),
    );
    incoming.pipe(forwarded.on("error", () => outgoing.destroy()));
    outgoing.on("close", () => forwarded.destroy());
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => proxy.close().closeAllConnections());
  const httpUrl = `http://127.0.0.1:${proxy.address().port}/tools/puzzled`;
  await useThePage(await open("jigsaw", { server: { ...server, httpUrl } }), httpUrl);
  expect(outside).toEqual([]);
});
