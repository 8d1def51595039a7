predicate ortools_inverse(array[int] of var int: f, array[int] of var int: g, int: f_first, int: g_first);

predicate fzn_inverse(array[int] of var int: f, array[int] of var int: g) =
  ortools_inverse(f, g, min(index_set(f)), min(index_set(g)));
