/** Walks over a graph of dependencies. They keep their own stacks, since a chain may be a million long. */
import type { Work } from "@puzzled/runtime";
import type { MemoryAccount } from "../../../engine/spec/memory-account.js";

/** A fresh list of what a node depends on, or undefined for a leaf. Nodes are integers from 0 up to a count. */
export type InputsOf = (node: number) => number[] | undefined;

/** The nodes that are not leaves, each after its inputs. One that would close a cycle is left out, as if it were a leaf. */
export function* acyclicOrder(
  nodes: readonly number[],
  inputsOf: InputsOf,
  count: number,
  memory: MemoryAccount,
): Work<number[]> {
  const [UNSEEN, ON_PATH, DONE] = [0, 1, 2];
  const states = new Uint8Array(count);
  const path: { node: number; inputs: number[] }[] = [];
  const order: number[] = [];
  const enter = (node: number): void => {
    if (states[node] !== UNSEEN) return;
    const inputs = inputsOf(node);
    states[node] = ON_PATH;
    if (inputs === undefined || inputs.some((input) => states[input] === ON_PATH)) states[node] = DONE;
    else path.push({ node, inputs });
  };
  for (const start of nodes) {
    for (enter(start); path.length > 0; ) {
      if (memory.sliceIsOver()) yield;
      const { node, inputs } = path[path.length - 1];
      const input = inputs.pop();
      if (input !== undefined) enter(input);
      else {
        path.pop();
        states[node] = DONE;
        order.push(node);
      }
    }
  }
  return order;
}

/** Those of `nodes` that share a cycle with another node, by Tarjan's algorithm for strongly connected components. */
export function* nodesOnCycles(
  nodes: readonly number[],
  inputsOf: InputsOf,
  count: number,
  memory: MemoryAccount,
): Work<number[]> {
  const CLOSED = count + 1;
  /** 0 for a node not yet seen. Then the lowest place on `open`, from 1, that it is known to reach; and last CLOSED. */
  const lows = new Int32Array(count);
  const isCyclic = new Uint8Array(count);
  const open: number[] = [];
  const path: { node: number; place: number; inputs: number[] }[] = [];
  const enter = (node: number): void => {
    lows[node] = open.push(node);
    path.push({ node, place: open.length, inputs: inputsOf(node) ?? [] });
  };
  for (const start of nodes) {
    if (lows[start] === 0) enter(start);
    while (path.length > 0) {
      if (memory.sliceIsOver()) yield;
      const { node, place, inputs } = path[path.length - 1];
      const input = inputs.at(-1);
      if (input === undefined) {
        path.pop();
        if (lows[node] < place) continue;
        const component = open.splice(place - 1);
        for (const member of component) {
          lows[member] = CLOSED;
          isCyclic[member] = Number(component.length > 1);
        }
      } else if (lows[input] === 0) enter(input);
      else {
        lows[node] = Math.min(lows[node], lows[input]);
        inputs.pop();
      }
    }
  }
  return nodes.filter((node) => isCyclic[node] === 1);
}
