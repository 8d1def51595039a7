% Numbers of n digits that are the sum of their digits' nth powers.
int: n;
var pow(10, n - 1)..pow(10, n) - 1: number;
array[1..n] of var 0..9: digit = [number div pow(10, n - i) mod 10 | i in 1..n];
constraint number = sum(d in digit)(pow(d, n));
solve :: int_search([number], input_order, indomain_split) satisfy;
