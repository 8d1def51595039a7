import { createClient } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-web";
import { CspService } from "@puzzled/api/csp";
import { GatewayService } from "@puzzled/api/gateway";
import { JigsawService } from "@puzzled/api/jigsaw";
import { JobService } from "@puzzled/api/jobs";
import { KnightService } from "@puzzled/api/knight";
import type { Endpoint } from "./curl.js";
import { authorize, hasToken } from "./token.js";

/** The API lies beside the page, also where a proxy serves both under a prefix. */
export const BASE_URL = new URL(".", location.href).href.slice(0, -1);

export function endpoint(): Endpoint {
  return { baseUrl: BASE_URL, needsToken: hasToken() };
}

const transport = createConnectTransport({
  baseUrl: BASE_URL,
  useBinaryFormat: true,
  interceptors: [
    (next) => (request) => {
      authorize(request.header);
      return next(request);
    },
  ],
});

export const jigsaw = createClient(JigsawService, transport);
export const csp = createClient(CspService, transport);
export const knight = createClient(KnightService, transport);
export const jobs = createClient(JobService, transport);
export const gateway = createClient(GatewayService, transport);
