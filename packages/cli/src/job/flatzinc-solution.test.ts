import { solveFlatZinc } from "@puzzled/csp-core/flatzinc";
import { collect } from "@puzzled/rpc/testing";
import { expect, test } from "vitest";
import { checkpointText } from "./flatzinc-solution.js";

const MODEL = `var 0..9: x :: output_var; var 0..9: y :: output_var; var 0..99: total :: output_var;
constraint int_lin_le([2,3],[x,y],31); constraint int_lin_eq([3,5,-1],[x,y,total],0);
solve :: int_search([x,y],input_order,indomain_min,complete) maximize total;`;
const request = { source: { case: "text", value: MODEL }, encoding: "" };

test("every checkpoint is shown as the search printed it, and one of another model is refused", async () => {
  const events = await collect(solveFlatZinc(MODEL, { intermediate: true, checkpoints: true, threads: 1 }));
  const shown = [];
  for (const [index, { type, values }] of events.entries()) {
    if (type !== "checkpoint") continue;
    shown.push(await checkpointText(request, [...values]));
    expect(`${shown.at(-1)} ---------- `).toBe(events[index - 1].text.replaceAll("\n", " "));
  }
  expect([shown.length > 1, shown.at(-1)]).toEqual([true, "x = 2; y = 9; total = 51;"]);
  await expect(checkpointText(request, [1])).rejects.toMatchObject({ reason: "ENGINE_CHANGED" });
});
