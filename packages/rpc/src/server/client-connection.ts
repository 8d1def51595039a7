import { constants, type Http2Session, type Http2Stream } from "node:http2";
import { now } from "@puzzled/runtime";
import type { Reservation } from "../service/memory.js";
import { joinHostPort } from "../wire/addresses.js";
import { Bag } from "../wire/bag.js";
import { ReceiveWindow, type WindowBudget } from "./receive-window.js";

const TICK_MS = 2000;
/** How long the end of a call is kept for a client that has stopped reading. */
const KEEP_UNREAD_END_MS = 300_000;

// nghttp2, beneath Node, drops a connection and all of its calls when the client has reset 1,000 streams, less 33 for each
// second that has passed. These two stay inside that rule.
const RESET_BURST = 800;
const RESETS_PER_SECOND = 25;

/** One client's HTTP/2 connection to the gRPC port. */
export class ClientConnection {
  readonly peer: string;
  readonly window: ReceiveWindow;
  /** The open streams, and how long ago each one's call ended. */
  private readonly streams = new Bag<{ stream: Http2Stream; endedMs: number }>();
  private readonly unsent: Reservation;
  private resets = 0;
  private lastResetAt = 0;

  constructor(
    readonly session: Http2Session,
    windows: WindowBudget,
  ) {
    this.peer = joinHostPort(session.socket.remoteAddress ?? "unknown", session.socket.remotePort ?? 0);
    this.window = new ReceiveWindow(session, windows);
    this.unsent = windows.memory.open();
    this.ping();
    const timer = setInterval(() => this.tick(), TICK_MS).unref();
    session.once("close", () => {
      clearInterval(timer);
      this.unsent.release();
    });
  }

  track(stream: Http2Stream): void {
    const key = this.streams.add({ stream, endedMs: 0 });
    stream.on("close", () => {
      this.streams.remove(key);
      // A stream's native handle keeps it until a full collection, and its listeners would keep the whole call with it.
      stream.removeAllListeners();
    });
  }

  private tick(): void {
    if (this.streams.size > 0) this.ping();
    this.unsent.release();
    for (const open of this.streams) {
      const { stream } = open;
      if (!stream.writableEnded) continue;
      // The call's own reservation is gone, but its last slice and its status still wait for the client.
      this.unsent.charge(stream.writableLength);
      open.endedMs += TICK_MS;
      if (open.endedMs >= KEEP_UNREAD_END_MS) stream.close(constants.NGHTTP2_CANCEL);
    }
  }

  /** Measures the round trip. It also shows the client, and any balancer between, that a quiet call is alive. */
  private ping(): void {
    if (this.session.closed || this.session.destroyed) return;
    this.session.ping((error, milliseconds) => error || this.window.noteRoundTrip(milliseconds));
  }

  /**
   * Counts a call that the client has reset, or is about to. Before nghttp2's limit is reached, the connection is closed
   * gracefully: its running calls finish, the limit no longer applies, and the client opens another for its new calls.
   */
  noteReset(): void {
    const forgiven = (RESETS_PER_SECOND * (now() - this.lastResetAt)) / 1000;
    this.resets = Math.max(0, this.resets - forgiven) + 1;
    this.lastResetAt = now();
    if (this.resets >= RESET_BURST) this.session.close();
  }
}
