% The transitions are rows of state, value and next state.
predicate puzzled_regular(array[int] of var int: x, array[int] of int: transitions, int: start, set of int: accepting);

predicate fzn_regular_set(
  array[int] of var int: x,
  int: Q,
  set of int: S,
  array[int, int] of int: d,
  int: q0,
  set of int: F
) =
  forall(v in x)(v in S) /\
  puzzled_regular(array1d(x), [[q, s, d[q, s]][k] | q in 1..Q, s in S where d[q, s] > 0, k in 1..3], q0, F);

% The standard library declares this older name too, and newer compilers refuse it unless it has a body.
predicate fzn_regular(array[int] of var int: x, int: Q, set of int: S, array[int, int] of int: d, int: q0, set of int: F) =
  fzn_regular_set(x, Q, S, d, q0, F);
