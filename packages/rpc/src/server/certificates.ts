import { X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";
import { createSecureContext } from "node:tls";
import { experimental, type ServerCredentials } from "@grpc/grpc-js";
import { InputError, messageOf } from "@puzzled/runtime";
import type { Logger } from "pino";
import { type ClientTls, clientContext } from "../client/tls.js";

const POLL_MS = 1000;

/** Paths of PEM files. */
export interface CertificateFiles {
  cert?: string;
  key?: string;
  /** The authority that the other side's certificate must come from. */
  ca?: string;
}

export type CertificateContents = { [K in keyof CertificateFiles]: Buffer };

/** Throws unless the files parse, and the key is the certificate's. */
function load(files: CertificateFiles): CertificateContents {
  const [cert, key, ca] = [files.cert, files.key, files.ca].map((path) =>
    path === undefined ? undefined : readFileSync(path),
  );
  for (const certificate of [cert, ca]) if (certificate) new X509Certificate(certificate);
  createSecureContext({ cert, key, ca });
  return { cert, key, ca };
}

/**
 * TLS files that are read again as they change. Polling sees the link swaps of a mounted secret,
 * which file events miss. A broken or half-written set is passed over, and the last good one kept.
 */
export class Certificates {
  current: CertificateContents;
  private readonly listeners = new Set<() => void>();
  private readonly timer: NodeJS.Timeout;
  private lastFault = "";

  constructor(
    private readonly files: CertificateFiles,
    private readonly log: Logger,
  ) {
    try {
      this.current = load(files);
    } catch (error) {
      const paths = Object.values(files).filter(Boolean).join(", ");
      throw new InputError("BAD_TLS", `the TLS files (${paths}) cannot be used: ${messageOf(error)}`);
    }
    this.timer = setInterval(() => this.reload(), POLL_MS).unref();
  }

  private reload(): void {
    try {
      const next = load(this.files);
      this.lastFault = "";
      if ((["cert", "key", "ca"] as const).every((part) => String(next[part]) === String(this.current[part]))) return;
      this.current = next;
      for (const listener of this.listeners) listener();
      this.log.info(this.files, "certificates reloaded");
    } catch (error) {
      if (messageOf(error) === this.lastFault) return;
      this.lastFault = messageOf(error);
      this.log.warn(
        { ...this.files, error: this.lastFault },
        "the new certificates cannot be used; keeping the old ones",
      );
    }
  }

  onChange(listener: () => void): void {
    this.listeners.add(listener);
  }

  /** With an authority, clients must show a certificate from it. */
  serverCredentials(): ServerCredentials {
    const provider = this.provider();
    const isMutual = this.files.ca !== undefined;
    // grpc-js takes the identity's provider first and the authority's second, though its parameters are named the other way round.
    return experimental.createCertificateProviderServerCredentials(provider, isMutual ? provider : null, isMutual);
  }

  /** Without an authority, the system's are trusted. */
  channelCredentials(): ClientTls {
    return { context: () => clientContext(this.current) };
  }

  private provider(): experimental.CertificateProvider {
    const subscriptions = new Map<unknown, () => void>();
    const subscribe = (listener: unknown, notify: () => void): void => {
      subscriptions.set(listener, notify);
      this.listeners.add(notify);
      process.nextTick(notify);
    };
    const unsubscribe = (listener: unknown): void => {
      this.listeners.delete(subscriptions.get(listener) as () => void);
      subscriptions.delete(listener);
    };
    return {
      addCaCertificateListener: (listener) =>
        subscribe(listener, () => listener({ caCertificate: this.current.ca as Buffer })),
      addIdentityCertificateListener: (listener) =>
        subscribe(listener, () =>
          listener({ certificate: this.current.cert as Buffer, privateKey: this.current.key as Buffer }),
        ),
      removeCaCertificateListener: unsubscribe,
      removeIdentityCertificateListener: unsubscribe,
    };
  }

  close(): void {
    clearInterval(this.timer);
  }
}
