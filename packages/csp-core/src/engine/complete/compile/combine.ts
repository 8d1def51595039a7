import { TRUE, ZERO } from "../kernel/literal.js";
import type { Term } from "../kernel/term.js";
import type { Range } from "../propagators/product.js";
import type { Encoder } from "./encoder.js";
import { postZero } from "./linear.js";
import { exactRange, MAX_MAGNITUDE, magnitudeOf, rangeOf, type Sum } from "./sum.js";

export function constantSum(constant: number): Sum {
  return { views: [], coefficients: [], constant };
}

export function sumOf(term: Term): Sum {
  return term.fixed ? constantSum(term.min) : { views: [term.view], coefficients: [1], constant: term.offset };
}

/** `constant + Σ coefficients[i] × parts[i]`. Parts are merged unless doubles might then lose exactness. */
export function combine(
  encoder: Encoder,
  parts: readonly Sum[],
  coefficients: ArrayLike<number>,
  constant: number,
): Sum {
  const { store } = encoder;
  const { lower } = store;
  let magnitude = Math.abs(constant);
  for (let i = 0; i < parts.length; i++) magnitude += Math.abs(coefficients[i]) * magnitudeOf(store, parts[i]);
  if (magnitude > MAX_MAGNITUDE) return combineApart(encoder, parts, coefficients, constant);
  const variables: number[] = [];
  const totals: number[] = [];
  const places = encoder.places;
  let total = constant;
  for (let i = 0; i < parts.length; i++) {
    const part = parts[i];
    total += coefficients[i] * part.constant;
    for (let j = 0; j < part.views.length; j++) {
      const view = part.views[j];
      const coefficient = coefficients[i] * part.coefficients[j];
      if (lower[view] + lower[view ^ 1] === 0) {
        total += coefficient * lower[view];
        continue;
      }
      const even = view & ~1;
      if (places[even] >= variables.length || variables[places[even]] !== even) {
        places[even] = variables.push(even) - 1;
        totals.push(0);
      }
      totals[places[even]] += view & 1 ? -coefficient : coefficient;
    }
    encoder.spend(20 + 20 * part.views.length);
  }
  const sum = { views: [] as number[], coefficients: [] as number[], constant: total + 0 };
  for (let i = 0; i < variables.length; i++) {
    if (totals[i] === 0) continue;
    sum.views.push(totals[i] > 0 ? variables[i] : variables[i] ^ 1);
    sum.coefficients.push(Math.abs(totals[i]));
  }
  return sum;
}

export function difference(encoder: Encoder, left: Sum, right: Sum, constant = 0): Sum {
  return combine(encoder, [left, right], [1, -1], constant);
}

/** A term equal to the sum, which is thereby required to lie `within` a range if one is given. */
export function termOf(encoder: Encoder, sum: Sum, within?: Range): Term {
  const { views, coefficients, constant } = sum;
  const small = magnitudeOf(encoder.store, sum) <= MAX_MAGNITUDE;
  const isAlias = views.length === 0 || (views.length === 1 && coefficients[0] === 1 && (constant === 0 || small));
  if (!isAlias) return newVariableFor(encoder, sum, within);
  const term = encoder.engine.term(views[0] ?? ZERO, constant);
  if (within) encoder.restrict(term, within.min, within.max);
  return term;
}

function newVariableFor(encoder: Encoder, sum: Sum, within?: Range): Term {
  const store = encoder.store;
  const { min, max } = magnitudeOf(store, sum) <= MAX_MAGNITUDE ? rangeOf(store, sum) : exactRange(store, sum);
  const term = encoder.newTerm(Math.max(min, within?.min ?? min), Math.min(max, within?.max ?? max));
  if (sum.views.length === 0) return term;
  const zero = { views: [...sum.views, term.view ^ 1], coefficients: [...sum.coefficients, 1], constant: sum.constant };
  postZero(encoder, zero, TRUE);
  return term;
}

/** Gives each part a variable of its own, so that no arithmetic is done here. */
function combineApart(encoder: Encoder, parts: readonly Sum[], coefficients: ArrayLike<number>, constant: number): Sum {
  const sum = { views: [] as number[], coefficients: [] as number[], constant };
  parts.forEach((part, i) => {
    if (coefficients[i] === 0) return;
    const { view } = newVariableFor(encoder, part);
    sum.views.push(coefficients[i] > 0 ? view : view ^ 1);
    sum.coefficients.push(Math.abs(coefficients[i]));
  });
  return sum;
}
