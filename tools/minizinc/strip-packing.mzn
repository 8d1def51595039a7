% n rectangles fit into the lowest strip of width 10.
include "diffn.mzn";
include "noise.mzn";
int: n;
array[1..n] of int: width = [noise(13, r, 2..6) | r in 1..n];
array[1..n] of int: height = [noise(14, r, 2..7) | r in 1..n];
array[1..n] of var 0..9: x;
array[1..n] of var 0..sum(height): y;
constraint forall(r in 1..n)(x[r] + width[r] <= 10);
constraint diffn(x, y, width, height);
solve :: seq_search([int_search(y, smallest, indomain_min), int_search(x, first_fail, indomain_min)])
  minimize max(r in 1..n)(y[r] + height[r]);
