const WAITING_HEADER = "x-puzzled-waiting";

/** A streaming call's options, as the generated clients take them. */
export interface StreamOptions {
  signal: AbortSignal;
  onHeader(headers: Headers): void;
}

/** Passes on a stream, and holds `state.waiting` true from the server's word that no worker is free to its first message. */
export async function* noteWaiting<T>(
  state: { waiting: boolean },
  signal: AbortSignal,
  call: (options: StreamOptions) => AsyncIterable<T>,
): AsyncGenerator<T> {
  function onHeader(headers: Headers): void {
    state.waiting = headers.has(WAITING_HEADER);
  }
  try {
    for await (const message of call({ signal, onHeader })) {
      state.waiting = false;
      yield message;
    }
  } finally {
    state.waiting = false;
  }
}
