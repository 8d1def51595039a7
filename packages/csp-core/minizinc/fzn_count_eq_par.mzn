include "puzzled_count.mzn";

predicate fzn_count_eq_par(array[int] of var int: x, int: y, int: c) = puzzled_count(x, y, c, c);
