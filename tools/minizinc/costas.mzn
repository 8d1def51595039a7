% A permutation in which no two pairs of points are joined by the same vector.
include "alldifferent.mzn";
int: n;
array[1..n] of var 1..n: height;
constraint alldifferent(height);
constraint forall(gap in 1..n - 2)(alldifferent(i in 1..n - gap)(height[i + gap] - height[i]));
solve :: int_search(height, input_order, indomain_min) satisfy;
