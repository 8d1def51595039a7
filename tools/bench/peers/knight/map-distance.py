"""The knight's distance across a map, by building the graph and searching it with SciPy.

Usage: map-distance.py MAP X,Y X,Y
"""

import sys

import numpy as np
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import breadth_first_order

with open(sys.argv[1], "rb") as file:
    rows = file.read().split()
height, width = len(rows), len(rows[0])
free = np.frombuffer(b"".join(reversed(rows)), np.uint8).reshape(height, width) != ord("#")
source, target = (int(y) * width + int(x) for x, y in (square.split(",") for square in sys.argv[2:4]))

# The compressed rows are built directly, which is quicker than sorting a list of edges.
moves = [(-1, -2), (1, -2), (-2, -1), (2, -1), (-2, 1), (2, 1), (-1, 2), (1, 2)]
padded = np.pad(free, 2)
legal = np.stack([free & padded[2 + dy : 2 + dy + height, 2 + dx : 2 + dx + width] for dx, dy in moves], axis=-1)
legal = legal.reshape(-1, len(moves))
jumps = np.array([dy * width + dx for dx, dy in moves], np.int32)
targets = (np.arange(free.size, dtype=np.int32)[:, None] + jumps)[legal]
offsets = np.concatenate(([0], np.cumsum(legal.sum(axis=1)))).astype(np.int32)
graph = csr_matrix((np.ones(len(targets)), targets, offsets), shape=(free.size, free.size))

_, parents = breadth_first_order(graph, source)
distance = 0
while target != source and target >= 0:
    target, distance = parents[target], distance + 1
print(distance if target == source else "unreachable")
