import { MAX_VALUE } from "../model/types.js";
import { Field, isIntegerIn, isList } from "./field.js";
import type { MemoryAccount } from "./memory-account.js";

/** Starting a row takes about as long as reading this many entries. */
const ROW_WORK = 32;

export interface IntegerListOptions {
  /** Default: any value that a variable can have. */
  readonly min?: number;
  readonly max?: number;
  /** The integers that an entry stands for, if it is no integer itself. Undefined refuses the entry. */
  readonly expand?: (entry: Field) => ArrayLike<number> | undefined;
}

/**
 * A list of integers, which may come in rows of equal length, as one typed array. An absent field gives an empty list,
 * and a single entry a list of one.
 */
export function readIntegers<List extends Int32Array | Float64Array>(
  list: Field,
  ListType: { new (length: number): List; readonly BYTES_PER_ELEMENT: number },
  memory: MemoryAccount,
  { min = -MAX_VALUE, max = MAX_VALUE, expand }: IntegerListOptions = {},
): List {
  let numbers = new ListType(0);
  let count = 0;
  const makeRoom = (more: number): void => {
    if (count + more <= numbers.length) return;
    const capacity = Math.max(count + more, 2 * numbers.length);
    memory.charge((capacity - numbers.length) * ListType.BYTES_PER_ELEMENT);
    const larger = new ListType(capacity);
    larger.set(numbers);
    numbers = larger;
  };
  const append = (entries: ArrayLike<unknown>, addOther: (position: number) => void): void => {
    makeRoom(entries.length);
    for (let i = 0; i < entries.length; i++) {
      memory.countWork(1);
      const value = entries[i];
      if (isIntegerIn(value, min, max)) numbers[count++] = value + 0;
      else {
        addOther(i);
        makeRoom(entries.length - i - 1);
      }
    }
  };
  const addEntry = (entry: Field): void => {
    const values = expand?.(entry) ?? [entry.integer(min, max)];
    append(values, (i) => new Field(values[i], entry).integer(min, max));
  };
  const collect = (field: Field, [length, ...inner]: number[]): void => {
    const row = field.value;
    if (!isList(row)) throw field.mismatch("a list of integers");
    if (row.length !== length) throw field.error(`this row has ${row.length} entries, but the first has ${length}`);
    memory.countWork(ROW_WORK);
    if (inner.length === 0) append(row, (i) => addEntry(new Field(row[i], field, i)));
    else for (let i = 0; i < length; i++) collect(new Field(row[i], field, i), inner);
  };

  if (isList(list.value)) collect(list, list.nesting());
  else if (typeof list.value === "object" && list.present) throw list.mismatch("a list of integers");
  else if (list.present) addEntry(list);
  return count === numbers.length ? numbers : (numbers.slice(0, count) as List);
}
