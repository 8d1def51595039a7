% The sequence of n signs that is least like its own shifts.
int: n;
array[1..n] of var {-1, 1}: sign;
constraint symmetry_breaking_constraint(sign[1] = 1 /\ sign[2] = 1);
solve :: int_search(sign, input_order, indomain_min)
  minimize sum(k in 1..n - 1)(pow(sum(i in 1..n - k)(sign[i] * sign[i + k]), 2));
