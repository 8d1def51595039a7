include "fzn_cumulative.mzn";

% Seen along either axis, the rectangles are tasks that share the other axis's extent. The pairs alone do not find that out.
predicate puzzled_projection(
  array[int] of var int: x,
  array[int] of var int: dx,
  array[int] of var int: y,
  array[int] of var int: dy
) = fzn_cumulative(x, dx, dy, max(i in index_set(y))(ub(y[i]) + ub(dy[i])) - lb_array(y));

predicate fzn_diffn(
  array[int] of var int: x,
  array[int] of var int: y,
  array[int] of var int: dx,
  array[int] of var int: dy
) =
  forall(i, j in index_set(x) where i < j)(
    x[i] + dx[i] <= x[j] \/ x[j] + dx[j] <= x[i] \/ y[i] + dy[i] <= y[j] \/ y[j] + dy[j] <= y[i]
  ) /\
  if length(x) > 2 /\ forall(v in x ++ y ++ dx ++ dy)(has_bounds(v)) /\ lb_array(dx ++ dy) >= 0 then
    puzzled_projection(x, dx, y, dy) /\ puzzled_projection(y, dy, x, dx)
  else
    true
  endif;
