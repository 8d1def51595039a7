"""Solves a puzzle with OR-Tools CP-SAT on one thread, and prints the values as JSON.

Usage: cp-sat.py queens|magic|coloring DATA.json SEED, with the data that the MiniZinc models take.
"""

import json
import sys

from ortools.sat.python import cp_model


def queens(model, n):
    columns = [model.NewIntVar(0, n - 1, "") for _ in range(n)]
    for slope in (0, 1, -1):
        model.AddAllDifferent([column + slope * row for row, column in enumerate(columns)])
    return columns


def magic(model, n):
    cells = [model.NewIntVar(1, n * n, "") for _ in range(n * n)]
    model.AddAllDifferent(cells)
    lines = [cells[:: n + 1], cells[n - 1 : -1 : n - 1]]
    for i in range(n):
        lines += [cells[i * n : (i + 1) * n], cells[i::n]]
    for line in lines:
        model.Add(sum(line) == n * (n * n + 1) // 2)
    return cells


def coloring(model, n, colors, edges):
    color = [model.NewIntVar(0, colors - 1, "") for _ in range(n)]
    for a, b in edges:
        model.Add(color[a - 1] != color[b - 1])
    return color


def main(puzzle, data, seed):
    model = cp_model.CpModel()
    with open(data, encoding="utf-8") as file:
        variables = {"queens": queens, "magic": magic, "coloring": coloring}[puzzle](model, **json.load(file))
    solver = cp_model.CpSolver()
    solver.parameters.num_search_workers = 1
    solver.parameters.random_seed = int(seed)
    if solver.Solve(model) not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        sys.exit(1)
    print(json.dumps({"values": [solver.Value(variable) for variable in variables]}))


main(*sys.argv[1:])
