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
/** However many uploads a server has, one that is being read earns a byte of window for this many of its bytes. */
const READ_BYTES_PER_EARNED = 4;

function powerOfTwoFrom(value: number): number {
  return 2 ** Math.ceil(Math.log2(value));
}

/** Uploads share a bandwidth, so each of many needs only a part of the window that fills it. */
function shareOf(bytes: number, uploads: number): number {
  return bytes / powerOfTwoFrom(Math.max(1, uploads / 3));
}

/** An upload that has had to wait. */
export interface HeldUpload {
  /** Told how much of it has been read in all. */
  noteRead(bytes: number): void;
  /** May be called more than once. */
  release(): void;
}

/** The memory of all of a server's windows. */
export class WindowBudget {
  private heldBytes = 0;
  /** Each upload's reservation, and the window that it has. */
  private readonly uploads = new Map<Reservation, ReceiveWindow>();

  constructor(readonly memory: MemoryBudget) {}

  /** One connection may take half of what is left, so that the next still gets a useful window. */
  get available(): number {
    const { capacity, reservedBytes } = this.memory;
    return Math.min(BUDGET_SHARE * capacity - this.heldBytes, capacity - reservedBytes) / 2;
  }

  get uploadCount(): number {
    return this.uploads.size;
  }

  open(window: ReceiveWindow): Reservation {
    const reservation = this.memory.open();
    const { size } = this.uploads.set(reservation, window);
    // The others narrow before their clients can fill them.
    if (shareOf(1, size) < shareOf(1, size - 1)) for (const other of new Set(this.uploads.values())) other.resize();
    return reservation;
  }

  grow(reservation: Reservation, bytes: number): void {
    reservation.charge(bytes);
    this.heldBytes += bytes;
  }

  release(reservation: Reservation): void {
    this.uploads.delete(reservation);
    this.heldBytes -= reservation.bytes;
    reservation.release();
  }
}

/**
 * The window of one connection, which HTTP/2 gives to each of its streams. It is as wide as the round trip needs and the
 * budget allows. When memory is short it narrows, so uploads slow down and none fails. Of many uploads most only wait for a
 * worker, so then a wide window must be earned by being read.
 */
export class ReceiveWindow {
  private roundTripMs = Number.POSITIVE_INFINITY;
  private bytes = MIN_WINDOW_BYTES;
  private announcedBytes = MIN_WINDOW_BYTES;
  private awaitsAcknowledgement = false;
  /** For each upload that has had to wait, the widest window that it may have filled. */
  private readonly uploads = new Set<Reservation>();
  private earnedBytes = 0;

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

  /** Counts the window of a stream that is not being read. */
  hold(): HeldUpload {
    const reservation = this.budget.open(this);
    this.uploads.add(reservation);
    this.resize();
    return {
      noteRead: (bytes) => {
        const next = Math.max(NEARBY_WINDOW_BYTES, 2 * this.earnedBytes);
        if (bytes < READ_BYTES_PER_EARNED * next) return;
        this.earnedBytes = next;
        this.resize();
      },
      release: () => {
        if (!this.uploads.delete(reservation)) return;
        if (this.uploads.size === 0) this.earnedBytes = 0;
        this.budget.release(reservation);
        this.resize();
      },
    };
  }

  resize(): void {
    const wanted = Number.isFinite(this.roundTripMs) ? this.roundTripMs * BYTES_PER_MS : 0;
    const available = this.budget.available;
    const whole = Math.min(MAX_WINDOW_BYTES, Math.max(NEARBY_WINDOW_BYTES, wanted));
    const earned = Math.min(this.earnedBytes, shareOf(whole, this.uploads.size));
    let bytes = powerOfTwoFrom(Math.max(MIN_SHARE_BYTES, shareOf(whole, this.budget.uploadCount), earned));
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
