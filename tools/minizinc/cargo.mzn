% Choose among n items under five limits, for the most profit.
include "noise.mzn";
int: n;
array[1..5, 1..n] of int: weight = array2d(1..5, 1..n, [noise(11, r, i, 1..99) | r in 1..5, i in 1..n]);
array[1..n] of var 0..1: take;
constraint forall(r in 1..5)(sum(i in 1..n)(weight[r, i] * take[i]) <= sum(weight[r, ..]) div 3);
var int: profit = sum(i in 1..n)((sum(weight[.., i]) div 5 + noise(12, i, 1..40)) * take[i]);
solve :: int_search(take, input_order, indomain_max) maximize profit;
