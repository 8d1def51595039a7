// HTTP/2 flow control for uploads. A client may send one window of data for each round trip, so the default of 64 KB gives
// 3 MB/s at 20 ms. A window is also what the server must hold if it stops reading, so wide ones count against its memory.
import type { Http2Session } from "node:http2";
import type { MemoryBudget, Reservation } from "../service/memory.js";

/** HTTP/2's default, which is too small to count. */
const MIN_WINDOW_BYTES = 2 ** 16 - 1;
const MIN_SHARE_BYTES = 2 ** 18;
const NEARBY_WINDOW_BYTES = 2 ** 20;
const MAX_WINDOW_BYTES = 16 * 2 ** 20;
/** Window for each millisecond of round trip. It is renewed when half is used, so this sustains at least 400 MB/s. */
const BYTES_PER_MS = 800_000;
/** The part of the memory budget that all windows may take together. */
const BUDGET_SHARE = 1 / 8;

/** The memory of all of a server's windows. */
export class WindowBudget {
  private heldBytes = 0;

  constructor(readonly memory: MemoryBudget) {}

  /** One connection may take half of what is left, so that the next still gets a useful window. */
  get available(): number {
    const { capacity, reservedBytes } = this.memory;
    return Math.min(BUDGET_SHARE * capacity - this.heldBytes, capacity - reservedBytes) / 2;
  }

  grow(reservation: Reservation, bytes: number): void {
    reservation.charge(bytes);
    this.heldBytes += bytes;
  }

  release(reservation: Reservation): void {
    this.heldBytes -= reservation.bytes;
    reservation.release();
  }
}

/**
 * The window of one connection, which HTTP/2 gives to each of its streams. It is as wide as the round trip needs and the
 * budget allows. When memory is short it narrows, so uploads slow down and none fails.
 */
export class ReceiveWindow {
  private roundTripMs = Number.POSITIVE_INFINITY;
  private bytes = MIN_WINDOW_BYTES;
  private announcedBytes = MIN_WINDOW_BYTES;
  private awaitsAcknowledgement = false;
  /** For each upload that has had to wait, the widest window that it may have filled. */
  private readonly uploads = new Set<Reservation>();

  constructor(
    private readonly session: Http2Session,
    private readonly budget: WindowBudget,
  ) {
    // Node renews the connection's own window as data arrives, so it holds no memory.
    session.setLocalWindowSize(2 * MAX_WINDOW_BYTES);
    this.resize();
  }

  /** The shortest sample is the truest, since longer ones include time spent in queues. */
  noteRoundTrip(milliseconds: number): void {
    this.roundTripMs = Math.min(this.roundTripMs, milliseconds);
    this.resize();
  }

  /** Counts the window of a stream that is not being read, until the returned function is first called. */
  hold(): () => void {
    const reservation = this.budget.memory.open();
    this.uploads.add(reservation);
    this.resize();
    return () => {
      if (!this.uploads.delete(reservation)) return;
      this.budget.release(reservation);
      this.resize();
    };
  }

  private resize(): void {
    const wanted = Number.isFinite(this.roundTripMs) ? this.roundTripMs * BYTES_PER_MS : 0;
    const available = this.budget.available;
    const whole = Math.min(MAX_WINDOW_BYTES, Math.max(NEARBY_WINDOW_BYTES, wanted));
    // Uploads share the connection's bandwidth, so each of many needs only a part of the window that fills it.
    const share = Math.max(MIN_SHARE_BYTES, whole / Math.max(1, this.uploads.size / 2));
    let bytes = 2 ** Math.ceil(Math.log2(share));
    while (bytes > MIN_WINDOW_BYTES && this.costOf(bytes) > Math.max(0, available)) bytes /= 2;
    this.bytes = Math.max(bytes, MIN_WINDOW_BYTES);
    for (const upload of this.uploads)
      if (bytes > MIN_WINDOW_BYTES) this.budget.grow(upload, Math.max(0, bytes - upload.bytes));
    this.announce();
  }

  /** With no upload yet, the window must be one that the first could afford. */
  private costOf(bytes: number): number {
    if (this.uploads.size === 0) return bytes;
    return [...this.uploads].reduce((sum, upload) => sum + Math.max(0, bytes - upload.bytes), 0);
  }

  /** Sends one change at a time, since Node ends a session that has ten unacknowledged. */
  private announce(): void {
    if (this.awaitsAcknowledgement || this.bytes === this.announcedBytes || this.session.destroyed) return;
    this.awaitsAcknowledgement = true;
    this.announcedBytes = this.bytes;
    this.session.settings({ initialWindowSize: this.bytes }, () => {
      this.awaitsAcknowledgement = false;
      this.announce();
    });
  }
}
