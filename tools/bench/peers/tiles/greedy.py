"""A simple solver for upright tiles of a known size, in NumPy: greedy.py PICTURE TILE_PIXELS PLACEMENTS.csv

Seams cost Gallagher's Mahalanobis gradient compatibility, divided by the second best of either side. The picture grows
from a sure tile, always into the cell with the surest match. The cheapest of three starts is kept.
"""
import heapq
import sys

import numpy as np
from PIL import Image

STEPS = [(0, -1), (1, 0), (0, 1), (-1, 0)]
STARTS = 3


def one_way(edge, inner, other):
    """Mahalanobis distances, expanded so that all pairs are one matrix product."""
    count, length, _ = edge.shape
    gradient = edge - inner
    mean = gradient.mean(1, keepdims=True)
    centred = gradient - mean
    precision = np.linalg.inv(centred.transpose(0, 2, 1) @ centred / length + 0.3 * np.eye(3))
    predicted = edge + mean
    weighted = predicted @ precision
    left = np.c_[-2 * weighted.reshape(count, -1), precision.reshape(count, 9), (weighted * predicted).sum((1, 2))]
    right = np.c_[other.reshape(count, -1), (other.transpose(0, 2, 1) @ other).reshape(count, 9), np.ones(count)]
    return np.sqrt(np.maximum((left @ right.T).astype(np.float32), 0))


def ratios(tiles):
    """[a, b] is the cost of b at the right of a."""
    cost = one_way(tiles[:, :, -1], tiles[:, :, -2], tiles[:, :, 0])
    cost += one_way(tiles[:, :, 0], tiles[:, :, 1], tiles[:, :, -1]).T
    cost += 1e-3
    np.fill_diagonal(cost, 1e9)
    return cost / np.minimum(np.partition(cost, 1, axis=1)[:, 1:2], np.partition(cost, 1, axis=0)[1])


def grow(costs, first, width, height):
    cells, used, queue, total = {}, np.zeros(len(costs[0]), np.float32), [], 0
    left = right = top = bottom = 0

    def neighbours(x, y):
        return [(cells[x - dx, y - dy], way) for way, (dx, dy) in enumerate(STEPS) if (x - dx, y - dy) in cells]

    def fits(x, y):
        return (x, y) not in cells and max(right, x) - min(left, x) < width and max(bottom, y) - min(top, y) < height

    def propose(x, y):
        around = neighbours(x, y)
        cost = sum((costs[way][tile] for tile, way in around), used)
        best = int(cost.argmin())
        heapq.heappush(queue, (float(cost[best]) / len(around) ** 1.5, x, y, best, len(around), float(cost[best])))

    queue.append((0, 0, 0, first, 0, 0))
    while len(cells) < len(used):
        _, x, y, tile, count, cost = heapq.heappop(queue)
        if not fits(x, y) or len(neighbours(x, y)) > count:
            continue
        if used[tile]:
            propose(x, y)
            continue
        cells[x, y], used[tile], total = tile, np.inf, total + cost
        left, right, top, bottom = min(left, x), max(right, x), min(top, y), max(bottom, y)
        for dx, dy in STEPS:
            if fits(x + dx, y + dy):
                propose(x + dx, y + dy)
    return total, [(tile, x - left, y - top) for (x, y), tile in cells.items()]


pixels, size = np.asarray(Image.open(sys.argv[1]).convert("RGB"), float), int(sys.argv[2])
height, width = pixels.shape[0] // size, pixels.shape[1] // size
tiles = pixels.reshape(height, size, width, size, 3).swapaxes(1, 2).reshape(-1, size, size, 3)
across, down = ratios(tiles), ratios(tiles.swapaxes(1, 2))
costs = [np.ascontiguousarray(down.T), across, down, np.ascontiguousarray(across.T)]
starts = np.argsort(np.max([cost.min(1) for cost in costs], axis=0))[:STARTS]
_, placements = min(grow(costs, int(first), width, height) for first in starts)
with open(sys.argv[3], "w") as out:
    out.write("piece,x,y,turns\n" + "".join(f"{tile},{x},{y},0\n" for tile, x, y in placements))
