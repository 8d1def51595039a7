predicate ortools_circuit(array[int] of var int: x, int: first);

predicate fzn_circuit(array[int] of var int: x) = ortools_circuit(x, min(index_set(x)));
