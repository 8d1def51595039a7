include "fzn_disjunctive.mzn";

% Here a task of duration 0 may not lie inside another, which fzn_disjunctive allows.
predicate fzn_disjunctive_strict(array[int] of var int: s, array[int] of var int: d) =
  fzn_disjunctive(s, d) /\
  forall(i, j in index_set(s) where i < j)(
    if has_bounds(d[i]) /\ has_bounds(d[j]) /\ lb(d[i]) > 0 /\ lb(d[j]) > 0 then
      true
    else
      s[i] + d[i] <= s[j] \/ s[j] + d[j] <= s[i]
    endif
  );
