import { Random } from "@puzzled/runtime";
import { expect, test } from "vitest";
import { ModelAssembler } from "../../model/assemble.js";
import { inDomain } from "../../model/domain.js";
import { allSolutions } from "../test-support/drive.js";

test.each([0, 1, 2, 3, 4, 5])(
  "a large table with a key or a fixed column has its rows as solutions, seed %i",
  (seed) => {
    const random = new Random(seed);
    const groups = 1 + (seed % 2);
    const keys = random.shuffle(Int32Array.from({ length: 1500 }, (_, i) => i - 200)).subarray(0, 1100);
    const rows = [...keys].flatMap((key) =>
      Array.from({ length: groups }, (_, group) => [group, random.below(9), key, 1000 * random.below(50)]),
    );
    const assembler = new ModelAssembler();
    assembler.addVariables(1, { min: seed === 5 ? 7 : 0, max: seed === 5 ? 7 : Number(seed > 1) });
    assembler.addVariables(1, { values: [0, 2, 8] });
    assembler.addVariables(1, { min: random.below(300) - 250, max: 900 + random.below(500) });
    assembler.addVariables(1, { min: 0, max: 20_000 });
    assembler.add({
      kind: "table",
      variables: Int32Array.of(0, 1, 2, 3),
      tuples: Int32Array.from(rows.flat()),
      allowed: true,
    });
    const model = assembler.build();
    const expected = rows.filter((row) => row.every((value, variable) => inDomain(model, variable, value)));
    expect(allSolutions(model).map(String).sort()).toEqual(expected.map(String).sort());
  },
);
