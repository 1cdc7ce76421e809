"""`minimize` beside the best of pymoo's algorithms for each of 30 problems with several objectives.

All of pymoo's algorithms get two seeds. The best of them then gets eleven, as we do.
"""

import sys
import warnings
from collections.abc import Callable
from functools import cache
from statistics import fmean, geometric_mean, median
from typing import Any

import moocore
import numpy as np
import pygmo
from harness import print_table, run_rust, timed
from pymoo.algorithms.moo.age import AGEMOEA
from pymoo.algorithms.moo.ctaea import CTAEA
from pymoo.algorithms.moo.gde3 import GDE3
from pymoo.algorithms.moo.moead import ParallelMOEAD
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.algorithms.moo.nsga3 import NSGA3
from pymoo.algorithms.moo.sms import SMSEMOA
from pymoo.core.problem import Problem
from pymoo.optimize import minimize
from pymoo.problems import get_problem
from pymoo.util.ref_dirs import get_reference_directions

EVALUATIONS = 20_000
POPULATION = 100
SEEDS = range(1, 12)
TRIAL_SEEDS = SEEDS[:2]
# Each with its objectives. The defaults were chosen on the first half.
CHOSEN_ON = [
    *[("zdt1", 2), ("zdt4", 2), ("dtlz1", 3), ("dtlz7", 3), ("wfg1", 3), ("wfg4", 3)],
    *[("idtlz2", 5), ("mw1", 2), ("mw5", 2), ("mw11", 2), ("c1dtlz3", 3), ("uf1", 2)],
    *[("uf4", 2), ("uf8", 3), ("welded-beam", 2)],
]
HELD_OUT = [
    *[("zdt3", 2), ("zdt6", 2), ("dtlz2", 5), ("dtlz5", 3), ("wfg2", 3), ("wfg9", 3)],
    *[("idtlz1", 3), ("mw3", 2), ("mw9", 2), ("mw14", 3), ("c2dtlz2", 3), ("uf2", 2)],
    *[("uf7", 2), ("uf9", 3), ("car-side", 3)],
]


class Cec2009(Problem):  # type: ignore[misc]
    def __init__(self, number: int) -> None:
        self.inner = pygmo.problem(pygmo.cec2009(number, False, 30))
        lower, upper = self.inner.get_bounds()
        super().__init__(n_var=30, n_obj=self.inner.get_nobj(), xl=lower, xu=upper)

    def _evaluate(self, x: Any, out: dict[str, Any], *_: object, **__: object) -> None:
        out["F"] = np.array([self.inner.fitness(row) for row in x])


class Inverted(Problem):  # type: ignore[misc]
    def __init__(self, number: int, objectives: int) -> None:
        variables = objectives + (4 if number == 1 else 9)
        self.inner = get_problem(f"dtlz{number}", n_var=variables, n_obj=objectives)
        self.norm = number
        super().__init__(n_var=variables, n_obj=objectives, xl=0.0, xu=1.0)

    def _evaluate(self, x: Any, out: dict[str, Any], *_: object, **__: object) -> None:
        values = self.inner.evaluate(x)
        out["F"] = np.linalg.norm(values, ord=self.norm, axis=1, keepdims=True) - values


def problem_of(name: str, objectives: int) -> Any:
    if name.startswith("uf"):
        return Cec2009(int(name[2:]))
    if name.startswith("idtlz"):
        return Inverted(int(name[-1]), objectives)
    if name.startswith("dtlz"):
        distance = {"dtlz1": 5, "dtlz7": 20}.get(name, 10)
        return get_problem(name, n_var=objectives - 1 + distance, n_obj=objectives)
    if name.startswith("wfg"):
        return get_problem(name, n_var=24, n_obj=objectives, k=4)
    return get_problem({"welded-beam": "welded_beam", "car-side": "carside"}.get(name, name))


@cache
def directions(objectives: int) -> Any:
    if objectives == 2:
        return get_reference_directions("das-dennis", 2, n_points=POPULATION)
    return get_reference_directions("energy", objectives, POPULATION, seed=1)


ALGORITHMS: dict[str, Callable[[int], Any]] = {
    "NSGA-II": lambda _: NSGA2(POPULATION),
    "NSGA-III": lambda objectives: NSGA3(directions(objectives)),
    "SMS-EMOA": lambda _: SMSEMOA(POPULATION),
    "AGE-MOEA": lambda _: AGEMOEA(POPULATION),
    "GDE3": lambda _: GDE3(POPULATION),
    "MOEA/D": lambda objectives: ParallelMOEAD(directions(objectives)),
    "C-TAEA": lambda objectives: CTAEA(directions(objectives)),
}


def rivals(name: str, objectives: int) -> list[str]:
    """MOEA/D takes no constraints, C-TAEA is only for them, and SMS-EMOA is too slow in five objectives."""
    left_out = {"MOEA/D" if problem_of(name, objectives).has_constraints() else "C-TAEA"}
    if objectives > 3:
        left_out.add("SMS-EMOA")
    return [algorithm for algorithm in ALGORITHMS if algorithm not in left_out]


@cache
def with_pymoo(name: str, objectives: int, algorithm: str, seed: int) -> dict[str, Any]:
    problem, method = problem_of(name, objectives), ALGORITHMS[algorithm](objectives)
    with warnings.catch_warnings(action="ignore"):
        found, seconds = timed(
            lambda: minimize(problem, method, ("n_eval", EVALUATIONS), seed=seed)
        )
    feasible = [one.F.tolist() for one in ([] if found.opt is None else found.opt) if one.feas]
    return {"front": feasible, "seconds": seconds}


@cache
def bounds(name: str, objectives: int) -> tuple[Any, Any]:
    """The corners of the true front, or of a long search where that is not known."""
    front = np.array(run_rust("minimize", "extent", name, objectives))
    return front.min(axis=0), front.max(axis=0)


def hypervolume(name: str, objectives: int, runs: list[dict[str, Any]]) -> float:
    """The median, with the front scaled to the unit cube and the reference at 1.1."""
    low, high = bounds(name, objectives)
    fronts = ((np.array(run["front"]).reshape(-1, objectives) - low) / (high - low) for run in runs)
    reference = [1.1] * objectives
    return median(
        moocore.hypervolume(front, ref=reference) if len(front) else 0.0 for front in fronts
    )


def best_rival(name: str, objectives: int) -> str:
    def score(algorithm: str) -> float:
        runs = [with_pymoo(name, objectives, algorithm, seed) for seed in TRIAL_SEEDS]
        return hypervolume(name, objectives, runs)

    return max(rivals(name, objectives), key=score)


def compare(name: str, objectives: int) -> tuple[str, float, float, float]:
    """The rival, our hypervolume and its, and how many times faster we are."""
    rival = best_rival(name, objectives)
    ours, theirs = [], []
    for seed in SEEDS:
        ours.append(run_rust("minimize", "front", name, objectives, EVALUATIONS, seed))
        theirs.append(with_pymoo(name, objectives, rival, seed))
    lead = median(run["seconds"] for run in theirs) / median(run["seconds"] for run in ours)
    return rival, hypervolume(name, objectives, ours), hypervolume(name, objectives, theirs), lead


def table(problems: list[tuple[str, int]]) -> None:
    found = [compare(*problem) for problem in problems]
    rows = [
        [f"{name}, {objectives}", f"{ours:.3f}", f"{rival} {theirs:.3f}", f"{lead:.0f}"]
        for (name, objectives), (rival, ours, theirs, lead) in zip(problems, found, strict=True)
    ]
    _, ours, theirs, leads = zip(*found, strict=True)
    rows.append(
        ["Mean", f"{fmean(ours):.3f}", f"{fmean(theirs):.3f}", f"{geometric_mean(leads):.0f}"]
    )
    print_table(["Problem, objectives", "`minimize`", "pymoo's best", "Lead in CPU time"], rows)


if __name__ == "__main__":
    for half, problems in {"chosen": CHOSEN_ON, "held": HELD_OUT}.items():
        if half in (sys.argv[1:] or [half]):
            table(problems)
