"""The walks of an even length from A1 to H8, by FLINT: it derives their recurrence and jumps along it.

Usage: long-walks.py LENGTH
"""

import sys

from flint import fmpz, fmpz_mat, fmpz_poly

index = int(sys.argv[1]) // 2
squares = [(x, y) for y in range(8) for x in range(8)]
step = fmpz_mat([[int(abs((x - p) * (y - q)) == 2) for p, q in squares] for x, y in squares])
two_steps = step * step

terms = []
counts = fmpz_mat([[1] + [0] * 63])
for _ in range(128):
    terms.append(counts[0, 63])
    counts *= two_steps


def hankel(size):
    return fmpz_mat([terms[row : row + size] for row in range(size)])


order = hankel(64).rank()
solution = hankel(order).solve(fmpz_mat([[term] for term in terms[order : 2 * order]]))
characteristic = fmpz_poly([-solution[row, 0].p for row in range(order)] + [1])

power = fmpz_poly([1])
for bit in bin(index)[2:]:
    power *= power
    if bit == "1":
        power *= fmpz_poly([0, 1])
    power %= characteristic
print(sum((coefficient * term for coefficient, term in zip(power.coeffs(), terms)), fmpz(0)))
