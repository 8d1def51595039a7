/** What the reader charges its memory account, in bytes. Each covers the parser's objects, the translator's and the model's. */
export const COST = {
  /** An argument or an entry of a list. A named array's entries count each time that it is used. */
  term: 24,
  /** An entry of a long list of constants, whose storage all its uses share. */
  tableEntry: 4,
  variable: 300,
  /** An item of the file, once when it is parsed and once when it is added to the model. */
  item: 350,
  /** An item or a variable, in each pass between those. */
  pass: 64,
} as const;
