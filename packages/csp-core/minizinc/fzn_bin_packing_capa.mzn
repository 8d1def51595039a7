% Item i goes into bin[i], where the bins are numbered from `first`.
predicate puzzled_bin_packing(array[int] of var int: bin, int: first, array[int] of int: w, array[int] of var int: c);

predicate fzn_bin_packing_capa(array[int] of int: c, array[int] of var int: bin, array[int] of int: w) =
  if length(c) = 0 then
    length(bin) = 0
  else
    forall(b in bin)(b in index_set(c)) /\ puzzled_bin_packing(array1d(bin), min(index_set(c)), array1d(w), array1d(c))
  endif;
