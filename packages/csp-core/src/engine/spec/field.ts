import { type ErrorFacts, InputError, quote, type Work } from "@puzzled/runtime";
import { MAX_VALUE } from "../model/types.js";
import { suggestion } from "./suggest.js";

export type Path = readonly (string | number)[];

export const MAX_DIMENSIONS = 8;

/** An InputError that knows its place in a document, so that the reader of a file can add the line. */
export class FieldError extends InputError {
  constructor(
    readonly path: Path,
    reason: string,
    message: string,
    facts: ErrorFacts = {},
  ) {
    const field = path.map((step, i) => formatStep(step, i === 0)).join("");
    super(reason, field === "" ? message : `${field}: ${message}`, { ...facts, field: field || undefined });
  }
}

function formatStep(step: string | number, isFirst: boolean): string {
  if (typeof step === "number") return `[${step}]`;
  return /^\w{1,60}$/.test(step) ? `${isFirst ? "" : "."}${step}` : `[${quote(step)}]`;
}

/**
 * A value at some place in an untrusted document, read by the rules of protobuf's JSON: null is absent, a field's name may
 * be in camelCase or snake_case, and an integer may be a string. Every refusal names the place.
 */
export class Field {
  /** The path is that of `base`, then `step` if there is one. It is put together only for an error. */
  constructor(
    readonly value: unknown,
    private readonly base: Path | Field,
    private readonly step?: string | number,
  ) {}

  get path(): Path {
    const path = this.base instanceof Field ? this.base.path : this.base;
    return this.step === undefined ? path : [...path, this.step];
  }

  get present(): boolean {
    return this.value !== undefined && this.value !== null;
  }

  error(message: string, facts?: ErrorFacts, reason = "INVALID_MODEL"): FieldError {
    return new FieldError(this.path, reason, message, facts);
  }

  /** Runs `action`, and gives this field's path to any InputError from it that has none. */
  blame<T>(action: () => T): T {
    try {
      return action();
    } catch (error) {
      throw this.placed(error);
    }
  }

  /** As `blame`, for resumable work. */
  *blaming<T>(work: Work<T>): Work<T> {
    try {
      return yield* work;
    } catch (error) {
      throw this.placed(error);
    }
  }

  private placed(error: unknown): unknown {
    const lacksPlace = error instanceof InputError && !(error instanceof FieldError);
    return lacksPlace ? this.error(error.message, error.facts, error.reason) : error;
  }

  /** The fields of an object, which may have no others. */
  fields<K extends string>(names: readonly K[]): Record<K, Field> {
    const fields = {} as Record<K, Field>;
    for (const name of names) fields[name] = new Field(undefined, this, name);
    for (const [key, field] of this.entries()) {
      const name = (
        key.includes("_") ? key.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase()) : key
      ) as K;
      if (!names.includes(name)) {
        const expected = names.join(", ");
        const hint = suggestion(name, names) ?? `the fields here are ${expected}`;
        throw field.error(`there is no such field; ${hint}`, { value: quote(key), expected }, "UNKNOWN_FIELD");
      }
      if (fields[name].present) throw field.error("the field is given twice");
      fields[name] = field;
    }
    return fields;
  }

  entries(): [string, Field][] {
    if (typeof this.value !== "object" || this.value === null || isList(this.value)) throw this.mismatch("an object");
    return Object.entries(this.value).map(([key, value]) => [key, new Field(value, this, key)]);
  }

  /** A list's entries. Absent means none, and anything else that is not a list stands for a list of one. */
  items(): Field[] {
    if (!isList(this.value)) return this.present ? [this] : [];
    return Array.from(this.value, (value, i) => new Field(value, this, i));
  }

  string(): string {
    if (typeof this.value !== "string") throw this.mismatch("text");
    return this.value;
  }

  boolean(): boolean {
    if (this.present && typeof this.value !== "boolean") throw this.mismatch("true or false");
    return this.value === true;
  }

  integer(min = -MAX_VALUE, max = MAX_VALUE): number {
    const { value } = this;
    const number =
      typeof value === "bigint" || (typeof value === "string" && !isFormula(value)) ? Number(value) : value;
    if (!isIntegerIn(number, min, max)) throw this.mismatch(`an integer from ${min} to ${max}`);
    return number + 0;
  }

  /** The lengths of a list, of its first entry if that is a list too, and so on inward. */
  nesting(): number[] {
    const lengths: number[] = [];
    for (let list = this.value; isList(list) && lengths.length < MAX_DIMENSIONS; list = list[0])
      lengths.push(list.length);
    return lengths;
  }

  mismatch(expected: string): FieldError {
    if (!this.present) return this.error(`this is missing; expected ${expected}`, { expected }, "MISSING_FIELD");
    const value = describe(this.value);
    return this.error(`found ${value}; expected ${expected}`, { value, expected });
  }
}

/** Whether a value is text other than an integer in quotes. */
export function isFormula(value: unknown): value is string {
  return typeof value === "string" && !/^-?\d+$/.test(value);
}

export function isIntegerIn(value: unknown, min: number, max: number): value is number {
  return typeof value === "number" && Number.isInteger(value) && value >= min && value <= max;
}

export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
}

function describe(value: unknown): string {
  if (typeof value === "string") return quote(value);
  if (typeof value === "function") return "a function";
  if (typeof value === "object") return isList(value) ? "a list" : "an object";
  return String(value);
}
