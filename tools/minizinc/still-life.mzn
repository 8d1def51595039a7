% The most live cells on an n × n board that the Game of Life leaves unchanged.
int: n;
array[-1..n + 2, -1..n + 2] of var 0..1: alive;
constraint forall(r, c in -1..n + 2 where not (r in 1..n /\ c in 1..n))(alive[r, c] = 0);
constraint forall(r, c in 0..n + 1)(
  let {
    var 0..8: around = sum(i, j in -1..1 where i != 0 \/ j != 0)(alive[r + i, c + j]);
  } in if alive[r, c] = 1 then around in 2..3 else around != 3 endif
);
solve :: int_search(array1d(alive), input_order, indomain_max) maximize sum(alive);
