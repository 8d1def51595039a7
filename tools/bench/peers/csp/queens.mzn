include "alldifferent.mzn";
int: n;
array[1..n] of var 0..n - 1: column;
constraint forall(slope in -1..1)(alldifferent([column[row] + slope * row | row in 1..n]));
solve :: int_search(column, first_fail, indomain_median) satisfy;
output ["{\"values\": \(column)}\n"];
