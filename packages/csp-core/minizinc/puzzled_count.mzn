% Between `least` and `most` of x equal `value`.
predicate puzzled_count(array[int] of var int: x, int: value, int: least, int: most);
