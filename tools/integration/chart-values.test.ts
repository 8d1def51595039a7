import { join } from "node:path";
import { expect, test } from "vitest";
import { parseAllDocuments } from "yaml";
import { run, succeed } from "../e2e/support.js";
import { ROOT } from "../support/puzzled.js";
import { needs } from "./support.js";

function template(context, values) {
  const input = JSON.stringify(values);
  return run(needs(context, "helm"), ["template", "puzzled", join(ROOT, "tools/deploy/chart"), "-f", "-"], { input });
}

/** The chart's resources by "Kind/name". */
async function render(context, values) {
  const { stdout, stderr } = await template(context, values);
  expect(stderr).toBe("");
  const resources = parseAllDocuments(stdout).flatMap((document) => document.toJSON() ?? []);
  return Object.fromEntries(resources.map((each) => [`${each.kind}/${each.metadata.name}`, each]));
}

function podOf(resources, part) {
  const { spec } = resources[`Deployment/puzzled-${part}`].spec.template;
  const [{ image, env }] = spec.containers;
  return { ...spec, image, env: Object.fromEntries(env.map(({ name, value }) => [name, value])) };
}

test.for([
  [{ auth: { tokenSecrets: "t" } }, /tokenSecrets/],
  [{ csp: { graceSecond: 1 } }, /graceSecond/],
  [{ image: { tag: 1.5 } }, /tag/],
  [{ gateway: { enabled: false } }, /enabled/],
  [{ jobs: { dataClaim: "c" } }, /serves one gateway/],
  [{ jobs: { databaseSecret: "d" } }, /needs jobs.bucket or jobs.dataClaim/],
  [{ ingress: { enabled: true } }, /needs ingress.http.host/],
  [{ ingress: { enabled: true, http: { host: "*.example.com" } } }, /ingress.http.host/],
  [{ allowedHosts: ["*", "*.example.com"] }, /allowedHosts.1/],
])("the values %j are refused", async ([values, message], context) => {
  expect(await template(context, values)).toMatchObject({ status: 1, stderr: expect.stringMatching(message) });
});

test("each part has its own image, times and switch", async (context) => {
  const resources = await render(context, {
    image: { prefix: "registry/puzzled", tag: 20261225 },
    drainSeconds: 0.5,
    knight: { enabled: false },
    csp: { graceSeconds: 300.25 },
    jigsaw: { drainSeconds: 0, image: { tag: "next" } },
  });
  expect(Object.keys(resources).filter((name) => name.includes("knight"))).toEqual([]);
  expect(podOf(resources, "gateway").env.PUZZLED_KNIGHT).toBeUndefined();
  expect(podOf(resources, "gateway").env.PUZZLED_CSP).toMatch(/^dns:\/\/\/puzzled-csp\./);
  expect(podOf(resources, "csp")).toMatchObject({
    image: "registry/puzzled-csp:20261225",
    terminationGracePeriodSeconds: 306,
    env: { PUZZLED_GRACE_SECONDS: "300.25", PUZZLED_DRAIN_SECONDS: "0.5", PUZZLED_HOST: "::" },
  });
  expect(podOf(resources, "jigsaw")).toMatchObject({
    image: "registry/puzzled-jigsaw:next",
    env: { PUZZLED_DRAIN_SECONDS: "0" },
  });
});

test("image.repository names one image for all parts", async (context) => {
  expect(podOf(await render(context, { image: { repository: "all", tag: "1" } }), "csp").image).toBe("all:1");
});

test("the monitor reaches every part, and the rules are installed as they are", async (context) => {
  const resources = await render(context, {
    serviceMonitor: { enabled: true, labels: { release: "p" } },
    prometheusRule: { enabled: true },
  });
  const { metadata, spec } = resources["ServiceMonitor/puzzled"];
  expect(metadata.labels.release).toBe("p");
  for (const part of ["gateway", "jigsaw", "csp", "knight"]) {
    const service = resources[`Service/puzzled-${part}`];
    expect(service.metadata.labels).toMatchObject(spec.selector.matchLabels);
    expect(service.spec.ports.map(({ name }) => name)).toContain(spec.endpoints[0].port);
  }
  expect(resources["PrometheusRule/puzzled"].spec.groups[0].rules[0].annotations.summary).toContain("{{ $labels");
});

test("each alert fires for its own trouble alone", async (context) => {
  expect(
    await succeed(needs(context, "promtool"), ["test", "rules", join(ROOT, "tools/deploy/alerts-test.yaml")]),
  ).toContain("SUCCESS");
});
