% Order 6n cars of six types so that no station, each fitting one option, is overloaded.
include "globals.mzn";
int: n;
array[1..6, 1..6] of int: types = [|
  1, 1, 0, 1, 0, 0 | 2, 0, 1, 0, 1, 0 | 3, 1, 0, 0, 0, 1 | 4, 0, 1, 0, 0, 0 | 5, 1, 1, 0, 1, 0 | 6, 0, 0, 1, 0, 0|];
array[1..5] of int: most = [1, 2, 1, 2, 1];
array[1..5] of int: window = [2, 3, 3, 5, 5];
array[1..6 * n] of var 1..6: car;
array[1..6 * n, 1..5] of var 0..1: fitted;
constraint global_cardinality(car, [t | t in 1..6], [n | t in 1..6]);
constraint forall(i in 1..6 * n)(table([car[i]] ++ fitted[i, ..], types));
constraint forall(o in 1..5)(sliding_sum(0, most[o], window[o], fitted[.., o]));
solve :: int_search(car, input_order, indomain_min) satisfy;
