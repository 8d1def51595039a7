% Five nurses cover n days. None works four days running, or a day straight after a night. Honour their wishes.
include "globals.mzn";
include "noise.mzn";
int: n;
enum Shift = {Day, Night, Off};
array[1..5, 1..n] of var Shift: shift;
% States: rested; then one, two or three days worked, ending in a day shift or in a night shift.
array[1..7, 1..3] of int: next = [|2, 3, 1 | 4, 5, 1 | 0, 5, 1 | 6, 7, 1 | 0, 7, 1 | 0, 0, 1 | 0, 0, 1|];
constraint forall(nurse in 1..5)(regular(shift[nurse, ..], 7, 3, next, 1, 1..7));
constraint forall(day in 1..n)(global_cardinality(shift[.., day], [Day, Night], [2, 1], [3, 1]));
var int: regret = sum(nurse in 1..5, day in 1..n)(
  array1d(Shift, [noise(15, nurse * 3 + s, day, 0..9) | s in 1..3])[shift[nurse, day]]
);
solve :: int_search([shift[nurse, day] | day in 1..n, nurse in 1..5], input_order, indomain_min) minimize regret;
