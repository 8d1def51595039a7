include "fzn_disjunctive_opt.mzn";

% Here a task of duration 0 may not lie inside another, which fzn_disjunctive_opt allows.
predicate fzn_disjunctive_strict_opt(array[int] of var opt int: s, array[int] of var int: d) =
  fzn_disjunctive_opt(s, d) /\
  forall(i, j in index_set(s) where i < j)(
    if has_bounds(d[i]) /\ has_bounds(d[j]) /\ lb(d[i]) > 0 /\ lb(d[j]) > 0 then
      true
    else
      absent(s[i]) \/ absent(s[j]) \/ deopt(s[i]) + d[i] <= deopt(s[j]) \/ deopt(s[j]) + d[j] <= deopt(s[i])
    endif
  );
