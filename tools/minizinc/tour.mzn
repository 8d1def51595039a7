% The shortest round trip through n towns.
include "circuit.mzn";
include "noise.mzn";
int: n;
function int: distance(int: a, int: b) =
  abs(noise(16, a, 0..99) - noise(16, b, 0..99)) + abs(noise(17, a, 0..99) - noise(17, b, 0..99));
array[1..n] of var 1..n: next;
constraint circuit(next);
solve :: int_search(next, first_fail, indomain_min) minimize sum(a in 1..n)([distance(a, b) | b in 1..n][next[a]]);
