% n tasks with precedences share three resources. The makespan is declared with no bounds.
include "cumulative.mzn";
include "noise.mzn";
int: n;
array[1..n] of int: length = [noise(3, t, 1..8) | t in 1..n];
array[1..n] of var 0..sum(length): start;
var int: makespan;
constraint forall(s, t in 1..n where s < t /\ noise(4, s, t, 1..7) = 1)(start[s] + length[s] <= start[t]);
constraint forall(r in 1..3)(cumulative(start, length, [noise(5, r, t, 0..6) | t in 1..n], 10));
constraint forall(t in 1..n)(start[t] + length[t] <= makespan);
solve :: int_search(start ++ [makespan], smallest, indomain_min) minimize makespan;
