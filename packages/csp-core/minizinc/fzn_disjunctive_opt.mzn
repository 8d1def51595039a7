include "puzzled_tasks.mzn";

predicate fzn_disjunctive_opt(array[int] of var opt int: s, array[int] of var int: d) =
  puzzled_tasks([deopt(v) | v in s], array1d(d), [occurs(v) | v in s], [], []);
