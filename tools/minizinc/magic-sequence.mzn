% A sequence in which entry i says how often i occurs.
int: n;
array[0..n - 1] of var 0..n - 1: entry;
constraint forall(i in 0..n - 1)(entry[i] = sum(e in entry)(e = i));
solve :: int_search(entry, input_order, indomain_min) satisfy;
