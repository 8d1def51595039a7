import type { Random } from "@puzzled/runtime";

/**
 * Greedy partition crossover (Galinier and Hao, 1999). The parents take turns to give the child their largest class,
 * less the vertices that it has already. Vertices left over go to classes at random.
 */
export function crossOver(mother: Int32Array, father: Int32Array, count: number, random: Random): Int32Array {
  const parents = [mother, father];
  const members = parents.map((parent) => membersOf(parent, count));
  const sizes = members.map((classes) => Int32Array.from(classes, ({ length }) => length));
  const child = new Int32Array(mother.length).fill(-1);
  for (let next = 0; next < count; next++) {
    const left = sizes[next % 2];
    let largest = random.below(count);
    for (let step = 1, index = largest; step < count; step++) {
      index = (index + 1) % count;
      if (left[index] > left[largest]) largest = index;
    }
    for (const vertex of members[next % 2][largest]) {
      if (child[vertex] >= 0) continue;
      child[vertex] = next;
      sizes[0][mother[vertex]]--;
      sizes[1][father[vertex]]--;
    }
  }
  return child.map((index) => (index < 0 ? random.below(count) : index));
}

/** The share of the vertices that lie where most of their class in `a` lies in `b`. It is 1 for equal partitions. */
export function similarity(a: Int32Array, b: Int32Array, count: number): number {
  const counts = new Int32Array(count);
  let agreeing = 0;
  for (const members of membersOf(a, count)) {
    agreeing += members.reduce((most, vertex) => Math.max(most, ++counts[b[vertex]]), 0);
    for (const vertex of members) counts[b[vertex]] = 0;
  }
  return agreeing / a.length;
}

function membersOf(classes: Int32Array, count: number): number[][] {
  const members = Array.from({ length: count }, (): number[] => []);
  for (let vertex = 0; vertex < classes.length; vertex++) members[classes[vertex]].push(vertex);
  return members;
}
