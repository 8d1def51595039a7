% Seat n guests in a row, with as many friends side by side as possible.
include "inverse.mzn";
include "noise.mzn";
int: n;
array[1..n] of var 0..n - 1: seat;
array[0..n - 1] of var 1..n: guest;
constraint inverse(seat, guest);
constraint symmetry_breaking_constraint(seat[1] < seat[2]);
solve :: int_search(seat, first_fail, indomain_min)
  maximize sum(a, b in 1..n where a < b /\ noise(22, a, b, 1..4) = 1)(abs(seat[a] - seat[b]) = 1);
