/** Sorts indices by ascending key. It takes linear time on the nearly sorted order left by a propagator's last run. */
export function sortByKey(order: Int32Array, keys: Float64Array): void {
  let movesLeft = 32 * order.length;
  for (let i = 1; i < order.length; i++) {
    const index = order[i];
    const key = keys[index];
    let to = i;
    for (; to > 0 && keys[order[to - 1]] > key; to--) order[to] = order[to - 1];
    order[to] = index;
    movesLeft -= i - to;
    if (movesLeft < 0) {
      order.sort((a, b) => keys[a] - keys[b]);
      return;
    }
  }
}

/** The indices from 0 up to `length`. */
export function identity(length: number): Int32Array {
  const order = new Int32Array(length);
  for (let i = 0; i < length; i++) order[i] = i;
  return order;
}
