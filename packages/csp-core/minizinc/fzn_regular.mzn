include "fzn_table_int.mzn";

% One table for each step, whose rows are the automaton's transitions: state, symbol, next state.
predicate fzn_regular(array[int] of var int: x, int: Q, int: S, array[int, int] of int: d, int: q0, set of int: F) =
  let {
    array[int] of var int: word = array1d(x);
    array[int] of int: transitions = [[q, s, d[q, s]][k] | q in 1..Q, s in 1..S where d[q, s] > 0, k in 1..3];
    array[0..length(x)] of var 1..Q: state;
  } in
  state[0] = q0 /\
  state[length(x)] in F /\
  forall(i in 1..length(x))(word[i] in 1..S /\ puzzled_table([state[i - 1], word[i], state[i]], transitions));
