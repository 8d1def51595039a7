% `load` is the sum of the weights of the items in bin b. The solver makes it a derived variable.
predicate puzzled_bin_load(array[int] of var int: bin, array[int] of int: w, int: b, var int: load);

predicate fzn_bin_packing_load(array[int] of var int: load, array[int] of var int: bin, array[int] of int: w) =
  let {
    array[int] of var int: items = array1d(bin);
    array[int] of int: weights = array1d(w);
  } in
  forall(b in items)(b in index_set(load)) /\
  forall(b in index_set(load))(load[b] in 0..sum(w) /\ puzzled_bin_load(items, weights, b, load[b])) /\
  sum(load) = sum(w);
