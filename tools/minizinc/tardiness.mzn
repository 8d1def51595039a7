% n jobs on one machine, with release dates. Minimise the weighted lateness.
include "disjunctive.mzn";
include "noise.mzn";
int: n;
array[1..n] of int: length = [noise(6, j, 2..12) | j in 1..n];
array[1..n] of var 0..sum(length) + 3 * n: start;
constraint forall(j in 1..n)(start[j] >= noise(7, j, 0..3 * n));
constraint disjunctive(start, length);
var int: lateness = sum(j in 1..n)(noise(8, j, 1..5) * max(0, start[j] + length[j] - noise(9, j, n..4 * n)));
solve :: int_search(start, smallest, indomain_min) minimize lateness;
