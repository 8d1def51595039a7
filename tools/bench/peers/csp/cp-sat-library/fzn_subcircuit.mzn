predicate ortools_subcircuit(array[int] of var int: x, int: first);

predicate fzn_subcircuit(array[int] of var int: x) = ortools_subcircuit(x, min(index_set(x)));
