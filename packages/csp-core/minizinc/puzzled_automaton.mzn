include "fzn_table_int.mzn";

% One table for each step, whose rows are the automaton's transitions: state, symbol, next state.
predicate puzzled_automaton(
  array[int] of var int: word,
  int: states,
  set of int: symbols,
  array[int, int] of int: next,
  int: start,
  set of int: accepting
) =
  let {
    array[int] of int: transitions = [[q, s, next[q, s]][k] | q in 1..states, s in symbols where next[q, s] > 0, k in 1..3];
    array[0..length(word)] of var 1..states: state;
  } in
  state[0] = start /\
  state[length(word)] in accepting /\
  forall(i in index_set(word))(word[i] in symbols /\ puzzled_table([state[i - 1], word[i], state[i]], transitions));
