% The tasks that are present do not overlap. `setup` is a square matrix over the families, which count from 0. Both are
% empty if there are no set-up times.
predicate puzzled_tasks(
  array[int] of var int: s,
  array[int] of var int: d,
  array[int] of var bool: present,
  array[int] of int: family,
  array[int] of int: setup
);
