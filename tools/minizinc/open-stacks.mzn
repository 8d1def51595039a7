% Make n products in the order that keeps the fewest of n customers' orders open at once.
include "alldifferent.mzn";
include "noise.mzn";
int: n;
array[1..n, 1..n] of int: wants = array2d(1..n, 1..n, [bool2int(noise(21, c, p, 1..10) <= 3) | c, p in 1..n]);
array[1..n] of var 1..n: product;
array[1..n, 0..n] of var 0..n: made;
constraint alldifferent(product);
constraint forall(c in 1..n)(made[c, 0] = 0 /\ forall(t in 1..n)(made[c, t] = made[c, t - 1] + wants[c, product[t]]));
solve :: int_search(product, first_fail, indomain_min)
  minimize max(t in 1..n)(sum(c in 1..n)(made[c, t] > 0 /\ made[c, t - 1] < sum(wants[c, ..])));
