include "puzzled_count.mzn";

predicate fzn_count_geq_par(array[int] of var int: x, int: y, int: c) = puzzled_count(x, y, 0, c);
