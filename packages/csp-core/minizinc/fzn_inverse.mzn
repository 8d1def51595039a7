predicate puzzled_inverse(array[int] of var int: f, int: f_first, array[int] of var int: g, int: g_first);

predicate fzn_inverse(array[int] of var int: f, array[int] of var int: invf) =
  if length(f) = 0 \/ length(f) != length(invf) then
    length(f) = length(invf)
  else
    forall(v in f)(v in index_set(invf)) /\
    forall(v in invf)(v in index_set(f)) /\
    puzzled_inverse(f, min(index_set(f)), invf, min(index_set(invf)))
  endif;
