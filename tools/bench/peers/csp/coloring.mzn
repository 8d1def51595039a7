int: n;
int: colors;
array[int, 1..2] of 1..n: edges;
array[1..n] of var 0..colors - 1: color;
constraint forall(edge in index_set_1of2(edges))(color[edges[edge, 1]] != color[edges[edge, 2]]);
solve :: int_search(color, dom_w_deg, indomain_min) satisfy;
output ["{\"values\": \(color)}\n"];
