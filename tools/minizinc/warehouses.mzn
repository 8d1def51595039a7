% Open some of seven warehouses to supply n shops, at the least cost.
include "noise.mzn";
int: n;
array[1..7] of var bool: open;
array[1..n] of var 1..7: supplier;
constraint forall(shop in 1..n)(open[supplier[shop]]);
constraint forall(w in 1..7)(count(supplier, w) <= n div 4 + 1);
var int: cost = sum(w in 1..7)(if open[w] then noise(19, w, 40..80) else 0 endif)
  + sum(shop in 1..n)([noise(20, shop, w, 1..60) | w in 1..7][supplier[shop]]);
solve :: int_search(supplier, first_fail, indomain_min) minimize cost;
