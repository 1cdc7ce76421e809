"""The cases of scaling.py: every command, in each shape of input that could make it slow."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import scaling_inputs as make

REPORT = ["--report", "report.html"]
JSON = ["--json"]
MULTI_OBJECTIVE = ["nsga2", "nsga3", "spea2", "ibea", "mocell", "paes"]


class Case(NamedTuple):
    """`arguments` gives what follows the command for a size; `size` is the middle of three."""

    command: str
    varied: str
    size: int
    arguments: Callable[[int], list[object]]


def ordering() -> Iterator[Case]:
    def case(
        command: str, size: int, *options: object, shape: str = "", cover: str | None = None
    ) -> Case:
        def arguments(n: int) -> list[object]:
            code = [] if cover is None else ["--coverage", make.coverage(n, cover)]
            return [make.history(n, 6, shape), *code, *options]

        covered = "" if cover is None else f"{cover} coverage"
        return Case(
            f"bench {command}", described("benchmarks", shape, covered, *options), size, arguments
        )

    def versions(command: str, shape: str) -> Case:
        name = f"bench {command}", described("versions", shape)
        return Case(*name, 500, lambda n: [make.history(20, n, shape), *REPORT])

    for command in "order", "evaluate":
        yield from (case(command, 5_000, shape=shape) for shape in ("", "long", "churn"))
        yield from (case(command, 5_000, *options) for options in (JSON, REPORT))
        yield from (versions(command, shape) for shape in ("", "churn"))
    yield case("order", 5_000, shape="ties")
    for strategy in "forecast", "exact", "total", "additional", "greedy-co", "greedy-c-co-ch":
        for cover in "", "same", "disjoint":
            yield case("order", 3_000, "--strategy", strategy, cover=cover)
    for strategy in "hc-c", "hc-c-co-ch", "ga-c-co-ch", *MULTI_OBJECTIVE:
        yield case("order", 500, "--strategy", strategy, "--evaluations", 2_000, cover="")
    yield Case(
        "bench order",
        "benchmarks and changed files",
        3_000,
        lambda n: [
            make.history(n, 6, ""),
            "--coverage",
            make.coverage(n, ""),
            "--changed",
            make.diff(n // 10 + 1),
        ],
    )


def detection() -> Iterator[Case]:
    def diff(harness: str, varied: str, size: int, *options: object) -> Case:
        def arguments(n: int) -> list[object]:
            shape = (n, 3) if varied == "benchmarks" else (3, n)
            return [*(make.results(harness, *shape, mean) for mean in (100, 110)), *options]

        return Case("bench diff", described(varied, harness, *options), size, arguments)

    for harness in "jmh", "google", "pytest", "hyperfine", "go", "libtest", "criterion", "table":
        yield diff(harness, "benchmarks", 2_000)
    yield from (diff(harness, "forks", 3_000) for harness in ("jmh", "go", "table"))
    for options in JSON, REPORT, ["--all", "--whole-suite", "--remove-drift"]:
        yield diff("jmh", "benchmarks", 2_000, *options)
    yield from (diff("jmh", varied, 100, "--bootstrap") for varied in ("benchmarks", "forks"))
    yield Case(
        "bench diff", "files", 500, lambda n: [make.result_files(n, mean) for mean in (100, 110)]
    )
    yield Case(
        "bench record",
        "benchmarks",
        2_000,
        lambda n: ["history.csv", make.results("jmh", n, 3, 100), "--version", 1],
    )
    yield Case(
        "bench run",
        "benchmarks",
        100,
        lambda n: [
            "history.csv",
            "--version",
            1,
            "--forks",
            1,
            "--suite",
            make.names(n),
            "--",
            "echo",
            "Benchmark_{benchmark} 1 5 ns/op",
        ],
    )


def selection() -> Iterator[Case]:
    def case(
        size: int, *options: object, shape: str = "", layout: str = "", tests: str = ""
    ) -> Case:
        def arguments(n: int) -> list[object]:
            costs = make.junit(n, shape) if tests == "junit" else make.costs(n, tests or shape)
            files = ["--tests", costs, "--coverage", make.coverage(n, shape, layout)]
            return [*files, "--evaluations", 20, *options]

        return Case("select", described("tests", shape, layout, tests, *options), size, arguments)

    for shape in "", "same", "disjoint", "ring", "hub", "triangles", "few", "giant":
        yield from (case(3_000, shape=shape, tests=tests) for tests in ("", "ties"))
        yield from (case(1_000, *goal, shape=shape) for goal in (["--within", "10%"], ["--front"]))
    yield from (case(2_000, layout=layout) for layout in ("table", "lcov", "coverage.py"))
    yield case(500, layout="jacoco")
    yield from (case(2_000, shape=s, tests="junit") for s in ("", "long", "parameters", "homonyms"))
    yield from (case(3_000, *options) for options in (JSON, REPORT, ["--why"], ["--times", 3]))
    yield from (case(3_000, "--filter", runner) for runner in ("surefire", "nextest"))
    yield from (case(1_000, "--front", *options) for options in (JSON, REPORT))
    yield from (case(300, "--method", method) for method in ("greedy", "nsga2", "div-ga"))
    for method in "select-qa", "select-qa-paper", "select-qa-package", "boot-qa":
        yield case(100, "--method", method)
    plain = case(0).arguments
    yield Case(
        "select",
        "tests and changed files",
        3_000,
        lambda n: [*plain(n), "--changed", make.diff(n // 50 + 1)],
    )
    yield Case("select", "faults", 200, lambda n: [*plain(300), "--faults", make.faults(300, n)])
    yield Case(
        "select",
        "tests, gzipped",
        3_000,
        lambda n: ["--coverage", make.zipped(make.coverage(n, "", "")), "--evaluations", 20],
    )


def statistics() -> Iterator[Case]:
    shapes: dict[str, tuple[int, Callable[[int], tuple[int, ...]]]] = {
        "runs": (5_000, lambda n: (4, 1, n)),
        "tied runs": (5_000, lambda n: (4, 1, n, 0)),
        "few runs of 100 subjects": (20, lambda n: (4, 100, n, 1)),
        "subjects": (5_000, lambda n: (4, n, 1)),
        "tied subjects": (100, lambda n: (10, n, 1, 0)),
        "subjects of 5 runs": (500, lambda n: (4, n, 5)),
        "techniques": (20, lambda n: (n, 30, 1)),
        "techniques of 30 runs": (20, lambda n: (n, 1, 30)),
    }

    def case(varied: str, *options: object) -> Case:
        size, shape = shapes[varied]
        return Case(
            "compare",
            described(varied, *options),
            size,
            lambda n: [make.observations(*shape(n)), "--maximize", *options],
        )

    yield from (case(varied, *options) for varied in shapes for options in (JSON, REPORT))
    yield from (case(varied, "--paper") for varied in ("runs", "techniques of 30 runs"))
    yield from (
        case(varied, "--by-subject")
        for varied in ("subjects of 5 runs", "few runs of 100 subjects")
    )
    yield case("techniques", "--matrix", "--format", "latex")


def search() -> Iterator[Case]:
    def case(algorithm: str, varied: str, size: int, *fixed: object) -> Case:
        options = ["--algorithm", algorithm, *fixed]

        def arguments(n: int) -> list[object]:
            budget = {"evaluations": [], "population": ["--evaluations", 5 * n]}
            rest = budget.get(varied, ["--evaluations", 2_000])
            return ["--problem", "dtlz2", *options, f"--{varied}", max(n, 4), *rest]

        return Case("optimize", described(varied, *options), size, arguments)

    for algorithm in *MULTI_OBJECTIVE, "ibea-epsilon", "random":
        yield case(algorithm, "evaluations", 10_000)
        yield case(algorithm, "population", 400)
        yield case(algorithm, "objectives", 10)
    yield case("nsga2", "variables", 1_000)
    yield from (case("nsga2", "population", 2_000, *options) for options in (JSON, REPORT))
    yield case("nsga3", "objectives", 5, *REPORT)
    yield Case(
        "optimize",
        "variables of wfg9",
        100,
        lambda n: ["--problem", "wfg9", "--variables", 2 * n + 4, "--evaluations", 500],
    )


def annealing() -> Iterator[Case]:
    def case(size: int, *options: object, shape: str = "", layout: str = "coo") -> Case:
        def arguments(n: int) -> list[object]:
            return [make.model(n, shape, layout), "--reads", 2, "--sweeps", 20, *options]

        return Case("anneal", described("variables", shape, layout, *options), size, arguments)

    for sampler in "auto", "sa", "sqa", "pt", "tabu":
        yield from (
            case(3_000, "--sampler", sampler, shape=s) for s in ("", "ties", "star", "pairs")
        )
        yield case(100, "--sampler", sampler, shape="dense")
    yield from (case(5_000, layout=layout) for layout in ("gset", "qbsolv", "json"))
    yield from (case(5_000, *options) for options in (JSON, REPORT, ["--samples", "samples.json"]))
    yield case(300, "--sampler", "sa", "--part-size", 50, "--part-reads", 1)
    yield Case(
        "anneal",
        "reads",
        3_000,
        lambda n: [
            make.model(100),
            "--sampler",
            "sa",
            "--sweeps",
            5,
            "--reads",
            n,
            "--samples",
            "samples.json",
            *REPORT,
        ],
    )


def tuning() -> Iterator[Case]:
    def learning(classes: int) -> list[object]:
        return ["--runs", make.tuning_runs(classes), "--splits", 2]

    def rank(size: int, *options: object) -> Case:
        def arguments(n: int) -> list[object]:
            return [make.subjects(n), *learning(n), *options]

        return Case("tune rank", described("classes", *options), size, arguments)

    def replay(strategy: str, varied: str, size: int) -> Case:
        def arguments(n: int) -> list[object]:
            classes, trials, *shape = {
                "classes": (n, 5 * n),
                "trials": (50, n),
                "configurations": (20, 500, n),
                "seeds": (20, 500, 4, n),
            }[varied]
            files = [make.tuning_runs(classes, *shape), "--features", make.subjects(classes)]
            return [
                *files,
                "--parameter",
                "config=c0",
                "--splits",
                2,
                "--trials",
                trials,
                "--strategy",
                strategy,
            ]

        return Case("tune replay", described(varied, strategy), size, arguments)

    yield Case("tune rank", "classes, by branches", 10_000, lambda n: [make.subjects(n), *REPORT])
    yield from (rank(200, "--ranker", ranker) for ranker in ("auto", "linear"))
    yield Case("tune rank", "features", 20, lambda n: [make.subjects(100, n), *learning(100)])
    for strategy in (
        "adaptive",
        "grid",
        "global-ga",
        "random-rs",
        "prioritized-ga",
        "prioritized-de",
    ):
        yield from (replay(strategy, *varied) for varied in (("classes", 200), ("trials", 5_000)))
    yield from (replay("adaptive", varied, 50) for varied in ("configurations", "seeds"))
    run = ["--dir", "state", *REPORT, "--trials"]
    yield Case("tune run", "trials", 200, lambda n: [make.study(20, 2), *run, n])
    yield Case("tune run", "classes", 2_000, lambda n: [make.study(n, 2), *run, 100])
    yield Case("tune run", "parameters", 6, lambda n: [make.study(20, n), *run, 100])


def instance_spaces() -> Iterator[Case]:
    def case(*options: object, shape: str = "") -> Case:
        def arguments(n: int) -> list[object]:
            return [make.instances(n, 6, 3, shape), "--minimize", "--out", "space", *options]

        return Case("isa", described("instances", shape, *options), 5_000, arguments)

    yield from (case(shape=shape) for shape in ("", "ties", "clump", "sources"))
    yield from (case("--svm"), case("--dimensions", 3))
    report = ["--minimize", *REPORT]
    yield Case("isa", "features", 50, lambda n: [make.instances(300, n, 3, ""), *report])
    yield Case("isa", "techniques", 20, lambda n: [make.instances(300, 6, n, ""), *report])


def java() -> Iterator[Case]:
    def metrics(shape: str, *options: object) -> Case:
        return Case(
            "java metrics",
            described(shape or "classes", *options),
            500,
            lambda n: [make.java(n, shape), "--out", "out.csv", *options],
        )

    def minimize(shape: str, *options: object) -> Case:
        fixed = ["--test", "p.Main::main", "--out", "out", *options]
        return Case(
            "java minimize",
            described(shape or "classes", *options),
            500,
            lambda n: ["--source", make.java(n, shape), *fixed],
        )

    for shape in "", "cycle", "one file", "members", "statements", "cases", "lambdas", "subclasses":
        yield from (metrics(shape), minimize(shape))
    yield from (
        case("cycle", *options) for case in (metrics, minimize) for options in (JSON, REPORT)
    )
    yield from (minimize("cycle", "--mode", mode) for mode in ("classes", "repair"))

    def bisect(commits: int, classes: int) -> list[object]:
        folder, old = make.repository(commits, classes), f"main~{commits - 1}"
        return ["--repository", folder, "--old", old, "--test", "p.Main::main", "--state", "."]

    yield Case("java bisect", "commits", 1_000, lambda n: bisect(n, 10))
    yield Case("java bisect", "classes", 500, lambda n: bisect(8, n))
    yield Case(
        "java batch", "snapshots", 10, lambda n: [make.snapshots(n) / "list.csv", "--state", "."]
    )


def library() -> Iterator[Case]:
    def case(work: str, shape: str, size: int) -> Case:
        return Case("library", described(work, shape), size, lambda n: [work, shape, n])

    for shape in "cube", "plane", "ties", "chain", "curve":
        yield from (case(f"sorting {objectives}", shape, 10_000) for objectives in (2, 3, 4, 8))
        yield from (case(f"hypervolume {objectives}", shape, 10_000) for objectives in (3, 4))
        yield from (case(f"contributions {m}", shape, n) for m, n in ((3, 10_000), (4, 300)))
        yield from (case(f"{work} 3", shape, 5_000) for work in ("crowding", "igd+", "epsilon"))
    yield from (case("statistics", shape, 100_000) for shape in ("cube", "ties"))
    yield from (case("constraints", *shape) for shape in (("one-hot", 5_000), ("knapsack", 100)))
    for shape in "reals", "bits", "pmx", "ox":
        yield from (case(algorithm, shape, 10_000) for algorithm in ("ga", "hill-climbing"))
    yield case("de", "reals", 10_000)
    for algorithm in "ga", "de", "nsga2", "nsga3", "spea2", "ibea", "mocell":
        yield case(algorithm, "flat", 400)


def described(varied: str, *details: object) -> str:
    words = " ".join(str(detail) for detail in details if detail not in ("", REPORT[1])).strip()
    return f"{varied}, {words}" if words else varied


CASES = [
    case
    for area in (
        ordering,
        detection,
        selection,
        statistics,
        search,
        annealing,
        tuning,
        instance_spaces,
        java,
        library,
    )
    for case in area()
]
