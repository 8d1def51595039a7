predicate puzzled_if(var bool: c, var int: if_true, var int: if_false, var int: y);

% y is x[i] for the first c[i] that holds. The compiler makes the last condition true.
predicate puzzled_first_case(array[int] of var bool: c, array[int] of var int: x, var int: y) =
  let {
    int: n = length(c);
  } in
  if n = 2 then
    puzzled_if(array1d(c)[1], array1d(x)[1], array1d(x)[2], y)
  else
    let {
      array[1..n] of var 1..n: case_from;
    } in
    case_from[n] = n /\
    forall(i in 1..n - 1)(puzzled_if(array1d(c)[i], i, case_from[i + 1], case_from[i])) /\
    y = array1d(x)[case_from[1]]
  endif;
