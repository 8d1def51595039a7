include "fzn_table_int.mzn";

predicate fzn_table_bool(array[int] of var bool: x, array[int, int] of bool: t) =
  if length(x) = 0 then true else puzzled_table([bool2int(v) | v in x], [bool2int(v) | v in t]) endif;
