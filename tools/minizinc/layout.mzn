% Put n departments into n rooms, so that goods travel the least: a quadratic assignment.
include "alldifferent.mzn";
include "noise.mzn";
int: n;
array[1..n, 1..n] of int: distance = array2d(1..n, 1..n, [abs(a div 3 - b div 3) + abs(a mod 3 - b mod 3) | a, b in 0..n - 1]);
array[1..n] of var 1..n: room;
constraint alldifferent(room);
solve :: int_search(room, first_fail, indomain_min)
  minimize sum(a, b in 1..n where a < b)(max(0, noise(18, a, b, -5..9)) * distance[room[a], room[b]]);
