% n jobs each visit n machines in their own order. Finish as early as possible.
include "noise.mzn";
int: n;
array[1..n, 1..n] of int: length = array2d(1..n, 1..n, [noise(1, j, k, 1..30) | j, k in 1..n]);
array[1..n, 1..n] of int: machine = array2d(1..n, 1..n,
  [sort_by([m | m in 1..n], [noise(2, j, m, 1..9999) | m in 1..n])[k] | j, k in 1..n]);

array[1..n, 1..n] of var 0..sum(length): start;
var 0..sum(length): makespan;
constraint forall(j in 1..n, k in 1..n - 1)(start[j, k] + length[j, k] <= start[j, k + 1]);
constraint forall(j in 1..n)(start[j, n] + length[j, n] <= makespan);
array[int] of var bool: first = [
  let {
    var bool: before = start[i, a] + length[i, a] <= start[j, b];
    constraint before \/ start[j, b] + length[j, b] <= start[i, a];
  } in before
  | i, j, a, b in 1..n where i < j /\ machine[i, a] = machine[j, b]];
solve :: seq_search([
  bool_search(first, dom_w_deg, indomain_max),
  int_search([makespan] ++ array1d(start), input_order, indomain_min),
]) minimize makespan;
