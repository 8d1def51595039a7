% n items go into the fewest bins of size 100.
include "globals.mzn";
include "noise.mzn";
int: n;
array[1..n] of int: size = reverse(sort([noise(10, i, 22..62) | i in 1..n]));
array[1..n] of var 1..n: bin;
array[1..n] of var 0..100: load;
constraint bin_packing_load(load, bin, size);
constraint symmetry_breaking_constraint(seq_precede_chain(bin));
solve :: int_search(bin, input_order, indomain_min) minimize max(bin);
