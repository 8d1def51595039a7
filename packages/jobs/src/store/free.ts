import { MessageChannel, type MessagePort } from "node:worker_threads";

let closedPort: MessagePort | undefined;

/**
 * Frees the memory under a large buffer at once, and leaves all of its views empty. Left to V8, each few dozen megabytes
 * of such buffers would cost a collection of the whole heap. What is transferred to a closed port is dropped.
 */
export function free({ buffer }: Uint8Array): void {
  if (buffer.byteLength <= Buffer.poolSize) return;
  if (!closedPort) {
    closedPort = new MessageChannel().port1;
    closedPort.close();
  }
  closedPort.postMessage(undefined, [buffer as ArrayBuffer]);
}
