% An idempotent Latin square of order n in which (a * b) * (b * a) = a.
include "alldifferent.mzn";
int: n;
array[1..n, 1..n] of var 1..n: times;
constraint forall(a in 1..n)(times[a, a] = a /\ alldifferent(times[a, ..]) /\ alldifferent(times[.., a]));
constraint forall(a, b in 1..n)(times[times[a, b], times[b, a]] = a);
constraint symmetry_breaking_constraint(forall(a in 1..n)(times[a, n] >= a - 1));
solve :: int_search(array1d(times), first_fail, indomain_min) satisfy;
