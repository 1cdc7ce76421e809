"""Evolutionary search beside heuropt, moors, pygmo and pymoo, on one thread at equal evaluations.

Libraries take turns seed by seed. Each cell is the median CPU time, with the median IGD+.
Arguments narrow the table to the rows whose names contain any of them.
"""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import median
from typing import Any

import moocore
import numpy as np
import pygmo
from harness import print_table, run_rust, timed
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.algorithms.moo.nsga3 import NSGA3
from pymoo.algorithms.moo.spea2 import SPEA2
from pymoo.operators.crossover.sbx import SBX
from pymoo.operators.mutation.pm import PM
from pymoo.optimize import minimize
from pymoo.problems import get_problem
from pymoo.util.ref_dirs import get_reference_directions

SEEDS = range(5)


@dataclass(frozen=True)
class Work:
    algorithm: str
    problem: str
    population: int
    evaluations: int
    peers: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.algorithm}, {self.problem}, {self.population:,}, {self.evaluations:,}"


WORKS = [
    Work("nsga2", "zdt1", 100, 25_000, ("heuropt", "moors", "pygmo", "pymoo")),
    Work("nsga2", "zdt1", 1_000, 100_000, ("heuropt", "moors", "pygmo")),
    Work("nsga2", "zdt1", 1_000, 200_000, ()),
    Work("nsga3", "dtlz2", 92, 23_000, ("heuropt", "pygmo", "pymoo")),
    Work("spea2", "zdt1", 100, 25_000, ("heuropt", "pymoo")),
    Work("ibea", "zdt1", 100, 25_000, ("heuropt",)),
    Work("mocell", "zdt1", 100, 25_000, ()),
    Work("paes", "zdt1", 100, 25_000, ("heuropt",)),
    Work("nsga2", "perm", 250, 25_000, ("heuropt",)),
]


def with_pygmo(work: Work, seed: int) -> Any:
    problem = pygmo.zdt(1, 30) if work.problem == "zdt1" else pygmo.dtlz(2, 12, 3)
    generations = work.evaluations // work.population - 1
    rate = 1 / pygmo.problem(problem).get_nx()
    if work.algorithm == "nsga2":
        algorithm = pygmo.nsga2(generations, 0.9, 20, rate, 20, seed)
    else:
        algorithm = pygmo.nsga3(generations, 0.9, 20, rate, 20, 12, seed=seed)
    population = pygmo.population(problem, work.population, seed=seed)
    return pygmo.algorithm(algorithm).evolve(population).get_f()


def with_pymoo(work: Work, seed: int) -> Any:
    settings = {
        "pop_size": work.population,
        "crossover": SBX(prob=0.9, eta=20),
        "mutation": PM(prob=1.0, eta=20),
        "eliminate_duplicates": False,
    }
    if work.algorithm == "nsga3":
        algorithm = NSGA3(get_reference_directions("das-dennis", 3, n_partitions=12), **settings)
    else:
        algorithm = {"nsga2": NSGA2, "spea2": SPEA2}[work.algorithm](**settings)
    problem = get_problem("zdt1") if work.problem == "zdt1" else get_problem("dtlz2", n_var=12)
    return minimize(problem, algorithm, ("n_eval", work.evaluations), seed=seed).F


def solve(library: str, work: Work, seed: int) -> tuple[Any, float]:
    if in_python := {"pygmo": with_pygmo, "pymoo": with_pymoo}.get(library):
        return timed(lambda: in_python(work, seed))
    sizes = work.population, work.evaluations
    reply = run_rust("search", library, work.problem, work.algorithm, *sizes, seed)
    return np.array(reply["front"]), reply["seconds"]


def measure(work: Work) -> list[str]:
    truth = np.array(run_rust("search", "truth", work.problem))
    ours = ["sbst", "sbst-u16"] if work.problem == "perm" else ["sbst"]
    libraries = [*ours, "sbst-classic", *work.peers]
    runs = [{library: solve(library, work, seed) for library in libraries} for seed in SEEDS]
    seconds = {library: median(run[library][1] for run in runs) for library in libraries}

    def cell(library: str) -> str:
        fronts = (moocore.filter_dominated(run[library][0]) for run in runs)
        quality = median(moocore.igd_plus(front, ref=truth) for front in fronts)
        return f"{1000 * seconds[library]:,.1f} ms ({quality:.3g})"

    peers = [
        f"{peer} {cell(peer)}: **{seconds[peer] / seconds['sbst']:.1f}x**"
        for peer in sorted(work.peers, key=seconds.__getitem__)
    ]
    defaults = "<br>with `u16` items ".join(map(cell, ours))
    return [str(work), defaults, cell("sbst-classic"), "<br>".join(peers)]


def rows(filters: list[str]) -> Iterator[list[str]]:
    for work in WORKS:
        if not filters or any(text in str(work) for text in filters):
            yield measure(work)


if __name__ == "__main__":
    header = ["Algorithm, problem, population, evaluations", "sbst", "sbst as published", "Peers"]
    print_table(header, rows(sys.argv[1:]))
