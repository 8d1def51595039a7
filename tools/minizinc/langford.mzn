% Arrange two copies of 1..n so that k numbers lie between the two copies of k.
include "alldifferent.mzn";
int: n;
array[1..n] of var 1..2 * n: place;
constraint alldifferent(place ++ [place[k] + k + 1 | k in 1..n]);
constraint forall(k in 1..n)(place[k] + k + 1 <= 2 * n);
solve :: int_search(place, first_fail, indomain_split) satisfy;
