% Constraints of puzzled that MiniZinc's standard library lacks. A model uses them with: include "puzzled.mzn";
include "puzzled_tasks.mzn";

predicate puzzled_routes(array[int] of var int: next, int: first, int: depots, int: optional);

% The first `depots` nodes are depots, one for each vehicle. Going from each node i to next[i] leads from each depot back
% to the same depot, and these routes visit every other node once. If `optional`, a node with next[i] = i is left out.
predicate routes(array[$$N] of var $$N: next, int: depots, bool: optional) =
  assert(depots in 0..length(next), "routes: the depots are the first nodes, so there cannot be more of them than nodes",
    if length(next) = 0 then
      true
    else
      forall(v in next)(v in index_set(next)) /\
      puzzled_routes(array1d(next), min(index_set(next)), depots, bool2int(optional))
    endif
  );

predicate routes(array[$$N] of var $$N: next, int: depots) = routes(next, depots, false);

% No two tasks overlap, and at least setup[family[i], family[j]] lies between the end of task i and the start of any later
% task j. A task that is absent, or of duration 0, fits anywhere and needs no set-up.
predicate disjunctive_setup(
  array[$$T] of var opt int: s,
  array[$$T] of var int: d,
  array[$$T] of $$F: family,
  array[$$F, $$F] of int: setup
) =
  let {
    set of int: families = index_set_1of2(setup);
  } in
  assert(index_set(s) = index_set(d) /\ index_set(s) = index_set(family),
    "disjunctive_setup: the starts, durations and families must have the same index set",
  assert(index_set_2of2(setup) = families /\ forall(f in family)(f in families),
    "disjunctive_setup: the set-up times need a row and a column for each family",
    puzzled_tasks([deopt(v) | v in s], array1d(d), [occurs(v) | v in s], [f - min(families) | f in family], array1d(setup))
  ));

% The same, where each task is a family of its own.
predicate disjunctive_setup(array[$$T] of var opt int: s, array[$$T] of var int: d, array[$$T, $$T] of int: setup) =
  disjunctive_setup(s, d, array1d(index_set(s), [i | i in index_set(s)]), setup);
