include "fzn_global_cardinality_low_up.mzn";

predicate fzn_global_cardinality(array[int] of var int: x, array[int] of int: cover, array[int] of var int: counts) =
  if forall(c in counts)(is_fixed(c)) then
    fzn_global_cardinality_low_up(x, cover, fix(counts), fix(counts))
  else
    let {
      set of int: values = array2set(cover);
    } in
    forall(i in index_set(cover))(counts[i] = sum(v in x)(bool2int(v = cover[i]))) /\
    % The counts imply these totals, but propagating them one at a time does not find that out.
    if card(values) = length(cover) /\ forall(v in x)(has_bounds(v) /\ dom(v) subset values) then
      sum(counts) = length(x) /\ sum(i in index_set(cover))(cover[i] * counts[i]) = sum(x)
    else
      sum(counts) <= length(x)
    endif
  endif;
