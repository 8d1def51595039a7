import { gzipSync } from "node:zlib";
import { InputError, Random } from "@puzzled/runtime";
import { describe, expect, it } from "vitest";
import { readFlatZinc } from "../read.js";
import { printed } from "../test-support/printed.js";

const EVERY_FORM = `% a comment, with "quotes" and é
predicate my_own(array [int] of var int: xs, var 1..3: y, set of int: s);
int: three = 0x3;
bool: yes = true;
float: ratio = 1.5e-3;
set of int: odd = {5, 1, 3, 3};
array [1..2] of int: weights = [0o1, -1,];
array [1..2] of float: scales = [1.0, 2e3];
array [1..2] of set of int: groups = [1..2, {}];
var 1..9: x :: output_var :: mzn_path("a \\"b\\"; c");
var {2, 4}: _y :: var_is_introduced :: is_defined_var;
var 0..3: same :: output_var = x;
var bool: flag :: output_var = yes;
array [1..2] of var 7..7: old;
array [1..4] of var int: grid :: output_array([0..1, -1..0]) = [x, _y, three, old[2]];
array [1..0] of var bool: none :: output_array([1..0]) = [];
/* several
   lines */
constraint set_in(x, odd) :: "a name";
constraint int_lin_eq(weights, [_y, x], 1) :: domain :: defines_var(_y);
constraint int_le(2, grid[1]);
solve :: seq_search([int_search([x], first_fail, indomain_min, complete), unheard_of(1.0..2.0, [[{1}]])]) satisfy;
`;

const ANSWER = `x = 3;
same = 3;
flag = true;
grid = array2d(0..1, -1..0, [3, 4, 3, 7]);
none = array1d(1..0, []);
----------
`;

function refusal(text: string, limits = {}): InputError {
  try {
    readFlatZinc(text, { limits });
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
  throw new Error("the file was accepted");
}

describe("reading FlatZinc", () => {
  it.each([
    ["plain", EVERY_FORM],
    ["with CRLF and a byte-order mark", `\ufeff${EVERY_FORM.replaceAll("\n", "\r\n")}`],
    ["with CR", EVERY_FORM.replaceAll("\n", "\r")],
    ["in UTF-16", Buffer.from(`\ufeff${EVERY_FORM}`, "utf16le")],
    ["in Windows-1252", Buffer.from(EVERY_FORM, "latin1")],
    ["gzipped", gzipSync(EVERY_FORM)],
  ])("takes every form of item, %s", async (_, file) => {
    expect((await printed(file)).output).toBe(ANSWER);
  });

  it.each([
    ["var 1..3 x;", "SYNTAX_ERROR", /found "x", but expected ":"/],
    ["var 1..3: x", "SYNTAX_ERROR", /found "solve", but expected ";"/],
    ["constraint n + 1 = 2;", "SYNTAX_ERROR", /pass it to minizinc/],
    ['var int: x :: a("b);', "SYNTAX_ERROR", /no closing quote/],
    ["/* open", "SYNTAX_ERROR", /no closing/],
    ["solve satisfy;", "SYNTAX_ERROR", /one solve item/],
    ["array [0..1] of int: a = [1, 2];", "SYNTAX_ERROR", /starts at 1/],
    ["array [1..1] of int: a = [1]; int: b = a[2];", "SYNTAX_ERROR", /from 1 to 1/],
    ["var bool: n;", "DUPLICATE_NAME", /"n" is declared twice/],
    ["constraint int_eq(n, m);", "UNKNOWN_NAME", /"m" has not been declared/],
    ["array [1..3] of int: a = [1, 2];", "TYPE_ERROR", /3 entries, but is given 2/],
    ["array [1..1] of var int: a :: output_array([1..2]) = [n];", "TYPE_ERROR", /span the 1 entries/],
    ["var bool: b = n;", "TYPE_ERROR", /var bool/],
    ["constraint int_eq(n);", "TYPE_ERROR", /"int_eq", it has 1 arguments, but takes 2/],
    ["constraint bool_clause([n], []);", "TYPE_ERROR", /argument 1 holds the integer variable "n"/],
    ["constraint int_le(n, 1.5);", "TYPE_ERROR", /argument 2 is a float/],
    ["constraint int_le(n, 9007199254740993);", "TYPE_ERROR", /beyond ±2\^53/],
    ["constraint int_lin_le([1, 2], [n], 1);", "INVALID_MODEL", /2 coefficients for 1 variables/],
    ["constraint int_lin_le([9007199254740991, 2], [n, n], 1);", "OVERFLOW", /could reach/],
    ["var 3000000000..4000000000: big;", "OVERFLOW", /"big"/],
    ["var 0.0..1.0: f;", "UNSUPPORTED", /"f" is a float variable/],
    ["var set of 1..3: s;", "UNSUPPORTED", /"s" is a set variable/],
    ["constraint gecode_regular(n);", "UNSUPPORTED", /minizinc-config/],
    ["constraint constructor(n);", "UNSUPPORTED", /no such constraint/],
    [`constraint int_eq(${"[".repeat(100_000)}`, "LIMIT_EXCEEDED", /nested/],
  ])("refuses %.50s", (item, reason, message) => {
    const error = refusal(`var 1..3: n;\n${item} solve satisfy;`);
    expect(error).toMatchObject({ reason, facts: { line: 2 } });
    expect(error.message).toMatch(message);
  });

  it("refuses an empty file", () => {
    expect(refusal("").message).toMatch(/end of the file, but expected a solve item/);
  });

  it("refuses a short file that stands for a vast model", () => {
    expect(refusal("array [1..999999999] of var int: x; solve satisfy;").facts.limit).toBe("--max-variables");
    const reuse = `array [1..1000] of var 1..2: x; ${"constraint fzn_all_different_int(x);".repeat(1000)} solve satisfy;`;
    expect(refusal(reuse, { maxModelBytes: 2 ** 20 }).facts.limit).toBe("--max-model-bytes");
  });

  it("answers any damaged file with a model or an InputError", () => {
    const random = new Random(7);
    const tokens = EVERY_FORM.split(/\b/);
    const extras = [
      ...tokens,
      "2147483648",
      "99999999999999999999",
      "9".repeat(400),
      "int_pow",
      "array_int_maximum",
      "\u202e",
    ];
    const outcomes = new Set<string>();
    for (let round = 0; round < 3000 * Number(process.env.FUZZ_ROUNDS ?? 1); round++) {
      const damaged = [...tokens];
      for (let edits = 1 + random.below(2); edits > 0; edits--) {
        damaged.splice(random.below(damaged.length), random.below(2), extras[random.below(extras.length)]);
      }
      try {
        readFlatZinc(damaged.join(""));
        outcomes.add("read");
      } catch (error) {
        expect(error, damaged.join("")).toBeInstanceOf(InputError);
        outcomes.add((error as InputError).reason);
      }
    }
    expect([...outcomes]).toEqual(expect.arrayContaining(["read", "SYNTAX_ERROR", "TYPE_ERROR", "UNKNOWN_NAME"]));
  });
});
