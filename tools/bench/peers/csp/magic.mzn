include "alldifferent.mzn";
int: n;
int: total = n * (n * n + 1) div 2;
array[1..n, 1..n] of var 1..n * n: cell;
constraint alldifferent(array1d(cell));
constraint forall(i in 1..n)(sum(row(cell, i)) = total /\ sum(col(cell, i)) = total);
constraint sum(i in 1..n)(cell[i, i]) = total /\ sum(i in 1..n)(cell[i, n + 1 - i]) = total;
solve :: int_search(array1d(cell), dom_w_deg, indomain_split) satisfy;
output ["{\"values\": \(array1d(cell))}\n"];
