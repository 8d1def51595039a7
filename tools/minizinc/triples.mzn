% Triples of 1..n in which every pair occurs once, written with set variables.
int: n;
int: blocks = n * (n - 1) div 6;
array[1..blocks] of var set of 1..n: triple;
constraint forall(t in triple)(card(t) = 3);
constraint forall(a, b in 1..blocks where a < b)(card(triple[a] intersect triple[b]) <= 1);
array[1..blocks] of var int: code = [sum(i in t)(pow(2, n - i)) | t in triple];
constraint symmetry_breaking_constraint(forall(a in 1..blocks - 1)(code[a] > code[a + 1]));
constraint symmetry_breaking_constraint(triple[1] = {1, 2, 3});
solve satisfy;
