import { InputError, Random } from "@puzzled/runtime";
import { expect, test } from "vitest";
import { finish } from "../../../engine/finish.js";
import { MemoryAccount } from "../../../engine/spec/memory-account.js";
import { parseProgram } from "./parser.js";

const FILE = `array [1..2] of int: w = [1,-1];
set of int: s = 1..3;
var -3..12: x ::var_is_introduced :: is_defined_var;
var 0..-0: y;
var bool: b ::var_is_introduced ;
var bool: c;
constraint f(w,[x,-7,true],[],[y,],-0,s,w[1]):: defines_var(b);
constraint g([[x],1],[w],12,false):: defines_var(unknown);
constraint h([x,y],[],007,[c]):: defines_var(c);
solve satisfy;`;

function outcomeOf(text) {
  try {
    return finish(parseProgram(text, new MemoryAccount()));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return [error.reason, error.facts.line];
  }
}

test("plain items, whole or damaged, read as the general parser reads them", () => {
  const random = new Random(3);
  let accepted = 0;
  for (let round = 0; round < 3000; round++) {
    const characters = [...FILE];
    for (let edits = round % 3; edits > 0; edits--)
      characters.splice(random.below(characters.length), random.below(2), ...(",[]-1x"[random.below(9)] ?? ""));
    const text = characters.join("");
    // No plain item has two spaces after its first word.
    const expected = outcomeOf(text.replace(/\b(var|constraint) /g, "$1  "));
    expect(outcomeOf(text), text).toEqual(expected);
    if (!Array.isArray(expected)) accepted++;
  }
  expect(accepted).toBeGreaterThan(1000);
});
