include "puzzled_count.mzn";

predicate fzn_count_leq_par(array[int] of var int: x, int: y, int: c) = puzzled_count(x, y, c, length(x));
