"""`minimize` with one objective, beside the specialist for each kind of problem.

`bbob` has pycma, pagmo and the `cmaes` crate, `few` has Optuna's TPE, and `orders` has pymoo. Each
figure is over eleven seeds at equal evaluations.
"""

import json
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from statistics import fmean, geometric_mean, median
from typing import Any

import cma
import cocoex
import numpy as np
import optuna
import pygmo
from harness import build, print_table, run_rust, timed
from pymoo.algorithms.soo.nonconvex.ga import GA
from pymoo.core.problem import Problem
from pymoo.operators.crossover.erx import EdgeRecombinationCrossover
from pymoo.operators.crossover.ox import OrderCrossover
from pymoo.operators.mutation.inversion import InversionMutation
from pymoo.operators.sampling.rnd import PermutationRandomSampling
from pymoo.optimize import minimize

SEEDS = range(1, 12)
BBOB_EVALUATIONS = 10_000
# COCO's 51 targets, from 100 to 1e-8 above the optimum.
TARGETS = np.logspace(2, -8, 51)
FEW_EVALUATIONS = 200
# A function, and its real, integer and categorical variables.
FEW = [
    *[
        "sphere-10-0-0",
        "ellipsoid-8-0-0",
        "rosenbrock-5-0-0",
        "ridge-10-0-0",
        "rastrigin-10-0-0",
        "alpine-6-0-0",
    ],
    *["ackley-4-2-2", "steps-4-3-1", "few-10-5-5", "worst-3-2-1", "ridge-3-3-3", "rastrigin-2-2-4"],
]
# A smaller regret counts as this, so that one solved problem cannot decide the mean.
LEAST_REGRET = 1e-3
ORDER_EVALUATIONS = 50_000
ORDERS = ["tour-100", "tour-40", "assignment-30", "assignment-60", "shop-50", "shop-20"]


@contextmanager
def served(*arguments: object) -> Iterator[Callable[[Any], list[float]]]:
    """A function from solutions to their costs, which our side computes."""
    command = [str(word) for word in (build("minimize"), *arguments)]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as server:

        def costs(solutions: Any) -> list[float]:
            assert server.stdin and server.stdout
            print(json.dumps(solutions), file=server.stdin, flush=True)
            return list(json.loads(server.stdout.readline()))

        yield costs


class Bbob:
    """COCO's function, which remembers the best of the evaluations that are allowed."""

    def __init__(self, function: int, instance: int) -> None:
        self.function = cocoex.BareProblem("bbob", function, 10, instance)
        self.spent, self.regret = 0, float("inf")

    def __call__(self, x: Any) -> float:
        value = float(self.function(x))
        self.spent += 1
        if self.spent <= BBOB_EVALUATIONS:
            self.regret = min(self.regret, value - self.function.best_value())
        return value

    def __deepcopy__(self, _: object) -> "Bbob":
        return self

    def fitness(self, x: Any) -> list[float]:
        return [self(x)]

    def get_bounds(self) -> tuple[list[float], list[float]]:
        return [-5.0] * 10, [5.0] * 10


def with_pycma(function: int, seed: int) -> dict[str, float]:
    problem, rng = Bbob(function, seed), np.random.default_rng(seed)
    options = {"bounds": [-5, 5], "maxfevals": BBOB_EVALUATIONS, "seed": seed, "verbose": -9}
    _, seconds = timed(
        lambda: cma.fmin2(problem, lambda: rng.uniform(-4, 4, 10), 2.0, options, restarts=9)
    )
    return {"regret": problem.regret, "seconds": seconds}


def with_pagmo(function: int, seed: int) -> dict[str, float]:
    problem = Bbob(function, seed)

    def restart() -> None:
        size = 10
        while (left := BBOB_EVALUATIONS - problem.spent) > 0:
            method = pygmo.cmaes(
                left // size, sigma0=0.2, ftol=1e-12, xtol=1e-12, force_bounds=True, seed=seed
            )
            pygmo.algorithm(method).evolve(pygmo.population(problem, size, seed=seed + size))
            size *= 2

    _, seconds = timed(restart)
    return {"regret": problem.regret, "seconds": seconds}


def bbob() -> None:
    sides: dict[str, Callable[[int, int], dict[str, float]]] = {
        "`minimize`": lambda function, seed: run_rust(
            "minimize", "bbob", f"bbob{function}", BBOB_EVALUATIONS, seed
        ),
        "pycma": with_pycma,
        "`cmaes`": lambda function, seed: run_rust(
            "minimize", "cmaes", f"bbob{function}", BBOB_EVALUATIONS, seed
        ),
        "pagmo": with_pagmo,
        "The function alone, at random points": lambda function, seed: run_rust(
            "minimize", "function", f"bbob{function}", BBOB_EVALUATIONS, seed
        ),
    }
    runs = {
        (side, function, seed): run(function, seed)
        for function in range(1, 25)
        for seed in SEEDS
        for side, run in sides.items()
    }

    def reached(side: str, functions: range) -> str:
        shares = (
            median((runs[side, function, seed]["regret"] <= TARGETS).mean() for seed in SEEDS)
            for function in functions
        )
        return f"{fmean(shares):.3f}"

    def row(side: str) -> list[str]:
        seconds = fmean(run["seconds"] for (own, _, _), run in runs.items() if own == side)
        return [
            side,
            reached(side, range(1, 25, 2)),
            reached(side, range(2, 25, 2)),
            f"{1000 * seconds:.1f}",
        ]

    print_table(["", "Targets reached, odd functions", "Even functions", "CPU ms"], map(row, sides))


def with_tpe(name: str, seed: int) -> dict[str, float]:
    reals, integers, choices = map(int, name.split("-")[1:])
    with served("serve-tune", name, seed) as costs:

        def objective(trial: optuna.Trial) -> float:
            values = [trial.suggest_float(f"x{i}", -5, 5) for i in range(reals)]
            values += [trial.suggest_int(f"n{i}", -10, 10) for i in range(integers)]
            values += [trial.suggest_categorical(f"c{i}", range(5)) for i in range(choices)]
            return costs([values])[0]

        optuna.logging.set_verbosity(optuna.logging.ERROR)
        study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed))
        _, seconds = timed(lambda: study.optimize(objective, n_trials=FEW_EVALUATIONS))
    return {"best": study.best_value, "seconds": seconds}


def medians(runs: list[dict[str, float]]) -> tuple[float, float]:
    return median(run["best"] for run in runs), median(run["seconds"] for run in runs)


def few() -> None:
    rows, ratios = [], []
    for name in FEW:
        pairs = [
            (run_rust("minimize", "tune", name, FEW_EVALUATIONS, seed), with_tpe(name, seed))
            for seed in SEEDS
        ]
        (ours, our_time), (theirs, their_time) = (
            medians(list(side)) for side in zip(*pairs, strict=True)
        )
        ratios.append((max(ours, LEAST_REGRET) / max(theirs, LEAST_REGRET), their_time / our_time))
        rows.append(
            [name, f"{ours:.2g}", f"{theirs:.2g}", f"{ratios[-1][0]:.2g}", f"{ratios[-1][1]:.0f}"]
        )
    for half, own in (("Chosen on", ratios[::2]), ("Held out", ratios[1::2])):
        regret, lead = map(geometric_mean, zip(*own, strict=True))
        rows.append([half, "", "", f"{regret:.2g}", f"{lead:.0f}"])
    print_table(["Problem", "`minimize`", "TPE", "Ratio of regrets", "Lead in CPU time"], rows)


class Order(Problem):  # type: ignore[misc]
    def __init__(self, items: int, costs: Callable[[Any], list[float]]) -> None:
        super().__init__(n_var=items, xl=0, xu=items - 1, vtype=int)
        self.costs = costs

    def _evaluate(self, x: Any, out: dict[str, Any], *_: object, **__: object) -> None:
        out["F"] = np.array(self.costs(x.tolist()))


CROSSOVERS = {"order": OrderCrossover, "edge": EdgeRecombinationCrossover}


def with_pymoo_ga(name: str, crossover: str, population: int, seed: int) -> dict[str, float]:
    method = GA(
        population,
        sampling=PermutationRandomSampling(),
        crossover=CROSSOVERS[crossover](),
        mutation=InversionMutation(),
    )
    with served("serve-order", name) as costs:
        problem = Order(int(name.split("-")[1]), costs)
        found, seconds = timed(
            lambda: minimize(problem, method, ("n_eval", ORDER_EVALUATIONS), seed=seed)
        )
    return {"best": float(found.F[0]), "seconds": seconds}


def orders() -> None:
    def row(name: str) -> list[str]:
        # The first seed chooses pymoo's settings.
        settings = [("order", 20), ("order", 100), ("edge", 20)]
        best = min(settings, key=lambda own: with_pymoo_ga(name, own[0], own[1], SEEDS[0])["best"])
        pairs = [
            (
                run_rust("minimize", "order", name, ORDER_EVALUATIONS, seed),
                with_pymoo_ga(name, *best, seed),
            )
            for seed in SEEDS
        ]
        (ours, our_time), (theirs, their_time) = (
            medians(list(side)) for side in zip(*pairs, strict=True)
        )
        return [
            name,
            f"{ours:.4g}",
            f"{theirs:.4g} ({best[0]}, {best[1]})",
            f"{their_time / our_time:.0f}",
        ]

    print_table(["Problem", "`minimize`", "pymoo's best", "Lead in CPU time"], map(row, ORDERS))


if __name__ == "__main__":
    for table in (bbob, few, orders):
        if table.__name__ in (sys.argv[1:] or [table.__name__]):
            table()
