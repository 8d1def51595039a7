"""Solves a routing or job-shop instance with OR-Tools on one thread, and prints the best cost, or null.

Usage: or-tools.py routing|cp-sat-routing|cp-sat-job-shop DATA.json SECONDS
In the data for routes, the first `vehicles` places are copies of the depot.
"""

import json
import sys

from ortools.constraint_solver import pywrapcp, routing_enums_pb2
from ortools.sat.python import cp_model


def routing(seconds, vehicles, capacity, d, q, service=None, opens=None, closes=None):
    """The routing library with guided local search. Matrices are registered whole, so it never calls back into Python."""
    places = range(vehicles - 1, len(d))
    manager = pywrapcp.RoutingIndexManager(len(places), vehicles, 0)
    model = pywrapcp.RoutingModel(manager)
    model.SetArcCostEvaluatorOfAllVehicles(model.RegisterTransitMatrix([[d[i][j] for j in places] for i in places]))
    model.AddDimension(model.RegisterUnaryTransitVector([q[i] for i in places]), 0, capacity, True, "load")
    if opens:
        travel = model.RegisterTransitMatrix([[service[i] + d[i][j] for j in places] for i in places])
        model.AddDimension(travel, closes[0], closes[0], False, "time")
        for node, place in list(enumerate(places))[1:]:
            model.GetDimensionOrDie("time").CumulVar(manager.NodeToIndex(node)).SetRange(opens[place], closes[place])
    parameters = pywrapcp.DefaultRoutingSearchParameters()
    parameters.first_solution_strategy = routing_enums_pb2.FirstSolutionStrategy.PARALLEL_CHEAPEST_INSERTION
    parameters.local_search_metaheuristic = routing_enums_pb2.LocalSearchMetaheuristic.GUIDED_LOCAL_SEARCH
    parameters.time_limit.seconds = seconds
    solution = model.SolveWithParameters(parameters)
    return solution.ObjectiveValue() if solution else None


def cp_sat_routing(seconds, vehicles, capacity, d, q, service=None, opens=None, closes=None):
    model = cp_model.CpModel()
    depot = vehicles - 1
    places = range(depot, len(d))
    used = {(i, j): model.NewBoolVar("") for i in places for j in places if i != j}
    model.AddMultipleCircuit([(i - depot, j - depot, arc) for (i, j), arc in used.items()])
    model.Add(sum(used[depot, j] for j in places[1:]) <= vehicles)
    load = {i: model.NewIntVar(q[i], capacity, "") for i in places}
    time = {i: model.NewIntVar(opens[i], closes[i], "") for i in places} if opens else None
    for (i, j), arc in used.items():
        if j != depot:
            model.Add(load[j] >= load[i] + q[j]).OnlyEnforceIf(arc)
            if time:
                model.Add(time[j] >= time[i] + service[i] + d[i][j]).OnlyEnforceIf(arc)
    model.Minimize(sum(d[i][j] * arc for (i, j), arc in used.items()))
    return solve(model, seconds)


def cp_sat_job_shop(seconds, on, takes):
    model = cp_model.CpModel()
    horizon = sum(map(sum, takes))
    makespan = model.NewIntVar(0, horizon, "")
    machines = [[] for _ in on[0]]
    for route, durations in zip(on, takes):
        end = 0
        for machine, duration in zip(route, durations):
            start = model.NewIntVar(0, horizon, "")
            model.Add(start >= end)
            machines[machine].append(model.NewFixedSizeIntervalVar(start, duration, ""))
            end = start + duration
        model.Add(makespan >= end)
    for tasks in machines:
        model.AddNoOverlap(tasks)
    model.Minimize(makespan)
    return solve(model, seconds)


def solve(model, seconds):
    solver = cp_model.CpSolver()
    solver.parameters.num_search_workers = 1
    solver.parameters.max_time_in_seconds = seconds
    return round(solver.ObjectiveValue()) if solver.Solve(model) in (cp_model.OPTIMAL, cp_model.FEASIBLE) else None


def main(solver, data, seconds):
    solvers = {"routing": routing, "cp-sat-routing": cp_sat_routing, "cp-sat-job-shop": cp_sat_job_shop}
    with open(data, encoding="utf-8") as file:
        print(json.dumps(solvers[solver](int(seconds), **json.load(file))))


main(*sys.argv[1:])
