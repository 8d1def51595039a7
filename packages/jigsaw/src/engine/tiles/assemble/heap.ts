/** A binary heap that gives back the item of highest priority first. */
export class MaxHeap<T extends { readonly priority: number }> {
  private readonly items: T[] = [];

  push(item: T): void {
    const { items } = this;
    let at = items.length;
    for (; at > 0 && items[(at - 1) >> 1].priority < item.priority; at = (at - 1) >> 1)
      items[at] = items[(at - 1) >> 1];
    items[at] = item;
  }

  pop(): T | undefined {
    const { items } = this;
    const top = items[0];
    const last = items.pop();
    if (last === undefined || items.length === 0) return last;
    let at = 0;
    for (let child = 1; child < items.length; at = child, child = 2 * at + 1) {
      if (child + 1 < items.length && items[child + 1].priority > items[child].priority) child++;
      if (items[child].priority <= last.priority) break;
      items[at] = items[child];
    }
    items[at] = last;
    return top;
  }
}
