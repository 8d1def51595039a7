include "fzn_global_cardinality_low_up.mzn";

predicate fzn_alldifferent_except(array[int] of var int: vs, set of int: S) =
  if length(vs) < 2 then
    true
  elseif forall(v in vs)(has_bounds(v)) /\ ub_array(vs) - lb_array(vs) < 10 * length(vs) then
    let {
      array[int] of int: once = [value | value in dom_array(vs) diff S];
    } in fzn_global_cardinality_low_up(vs, once, [0 | value in once], [1 | value in once])
  else
    forall(i, j in index_set(vs) where i < j)(vs[i] in S \/ vs[i] != vs[j])
  endif;
