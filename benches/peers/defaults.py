"""The IGD+ of each algorithm's default over that of its published form."""

from statistics import geometric_mean, median

import moocore
from harness import print_table, run_rust

PROBLEMS = [
    *(f"zdt{number}" for number in (1, 2, 3, 4, 6)),
    *(f"dtlz{number}" for number in range(1, 5)),
    *(f"wfg{number}" for number in range(4, 10)),
]
SEEDS = range(1_000, 1_011)


def ratio(algorithm: str, problem: str) -> float:
    truth = run_rust("search", "truth", problem)

    def quality(variant: str) -> float:
        runs = (run_rust("search", variant, problem, algorithm, 100, 25_000, s) for s in SEEDS)
        return float(median(moocore.igd_plus(run["front"], ref=truth) for run in runs))

    return quality("sbst") / quality("sbst-classic")


def row(algorithm: str) -> list[str]:
    ratios = [ratio(algorithm, problem) for problem in PROBLEMS]
    return [algorithm, *(f"{summary(ratios):.2f}" for summary in (geometric_mean, min, max))]


if __name__ == "__main__":
    algorithms = ["nsga2", "nsga3", "spea2", "ibea", "mocell", "moead", "sms"]
    print_table(["Algorithm", "Geometric mean", "Best", "Worst"], map(row, algorithms))
