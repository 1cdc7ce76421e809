"""The inputs of scaling.py. Each is made from a seed, once, under target/scaling."""

import gzip
import json
import subprocess
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import wraps
from pathlib import Path
from random import Random
from typing import Concatenate, ParamSpec

from harness import HERE

P = ParamSpec("P")
FOLDER = HERE / "target/scaling"

# A file's text, or the path and text of each file of a folder.
Content = str | dict[str, str]


def generated(
    suffix: str,
) -> Callable[[Callable[Concatenate[Random, P], Content]], Callable[P, Path]]:
    """Turns a function of a generator and a shape into one of the shape, which gives a path."""

    def decorate(make: Callable[Concatenate[Random, P], Content]) -> Callable[P, Path]:
        @wraps(make)
        def path_of(*args: P.args, **kwargs: P.kwargs) -> Path:
            name = "-".join(map(str, [make.__name__, *args, *kwargs.items()]))
            seed = zlib.crc32(name.encode())
            path, unfinished = FOLDER / f"{make.__name__}-{seed:x}{suffix}", FOLDER / str(seed)
            if not path.exists():
                content = make(Random(seed), *args, **kwargs)
                for part, text in ({"": content} if isinstance(content, str) else content).items():
                    (unfinished / part).parent.mkdir(parents=True, exist_ok=True)
                    (unfinished / part).write_text(text)
                unfinished.rename(path)
            return path

        return path_of

    return decorate


def lines(rows: Iterable[str], header: str = "") -> str:
    return (header and header + "\n") + "\n".join(rows) + "\n"


def zipped(path: Path) -> Path:
    packed = path.with_name(path.name + ".gz")
    if not packed.exists():
        packed.write_bytes(gzip.compress(path.read_bytes(), 1))
    return packed


def name(index: int, shape: str = "") -> str:
    """A test or benchmark. `long` names differ only after 500 characters."""
    if shape == "long":
        return f"{'org.example.' * 42}C{index // 10}.m{index}"
    if shape == "parameters":
        return f"p.C.m[{index}]"
    if shape == "homonyms":
        return f"p{index}.C.m"
    return f"p.C{index // 10}.m{index}"


@generated(".csv")
def history(rng: Random, benchmarks: int, versions: int, shape: str = "") -> str:
    """With `churn`, each version replaces half of the benchmarks. With `ties`, none changes."""

    def rows() -> Iterator[str]:
        for version in range(versions):
            first = version * benchmarks // 2 if shape == "churn" else 0
            for index in range(first, first + benchmarks):
                noise = 0 if shape == "ties" else rng.gauss(0, 1 + index % 7)
                yield f"v{version},{name(index, shape)},{100 + noise:.2f},ns/op,0.5"

    return lines(rows(), "version,benchmark,value,unit,error")


@generated(".txt")
def results(rng: Random, harness: str, benchmarks: int, forks: int, mean: float) -> str:
    runs = {name(b): [rng.gauss(mean, 2) for _ in range(forks)] for b in range(benchmarks)}
    each = [(benchmark, value) for benchmark, values in runs.items() for value in values]
    match harness:
        case "jmh":
            return json.dumps([jmh_run(benchmark, values) for benchmark, values in runs.items()])
        case "google":
            rows = [{"name": b, "real_time": value, "time_unit": "ns"} for b, value in each]
            return json.dumps({"context": {}, "benchmarks": rows})
        case "pytest":
            stats = {"mean": mean, "stddev": 2, "rounds": forks}
            tests = [{"fullname": b, "stats": {**stats, "data": v}} for b, v in runs.items()]
            return json.dumps({"machine_info": {}, "benchmarks": tests})
        case "hyperfine":
            commands = [{"command": b, "mean": mean, "times": v} for b, v in runs.items()]
            return json.dumps({"results": commands})
        case "go":
            return lines(f"Benchmark_{b}-8\t1000\t{value:.2f} ns/op" for b, value in each)
        case "libtest":
            return lines(f"test same ... bench: {value:.0f} ns/iter (+/- 2)" for _, value in each)
        case "criterion":
            return lines(f"{b}  time:   [90 ns {v[0]:.2f} ns 120 ns]" for b, v in runs.items())
        case _:
            return lines((f"{b},{value:.3f}" for b, value in each), "benchmark,value")


def jmh_run(benchmark: str, forks: list[float]) -> object:
    raw = [[round(fork + iteration / 10, 2) for iteration in range(5)] for fork in forks]
    metric = {"score": forks[0], "scoreUnit": "ns/op", "rawData": raw}
    return {"jmhVersion": "1.37", "benchmark": benchmark, "mode": "avgt", "primaryMetric": metric}


@generated("")
def result_files(rng: Random, files: int, mean: float) -> dict[str, str]:
    return {f"{f}.csv": f"benchmark,value\nb{f // 3},{rng.gauss(mean, 2)}\n" for f in range(files)}


def covered(rng: Random, test: int, tests: int, shape: str) -> Iterable[int]:
    match shape:
        case "same":
            return range(30)
        case "disjoint":
            return range(3 * test, 3 * test + 3)
        case "ring":
            return test, (test + 1) % tests
        case "hub":
            return 0, test + 1, (test + 1) % tests + 1
        case "triangles":
            return test, test // 3 * 3 + (test + 1) % 3
        case "few":
            return rng.sample(range(60), 6)
        case "giant" if test == 0:
            return range(2 * tests)
        case _:
            return {int(rng.random() ** 2 * 2 * tests) for _ in range(20)}


@generated(".txt")
def coverage(rng: Random, tests: int, shape: str = "", layout: str = "") -> Content:
    """Element e is line e % 100 + 1 of file e // 100."""
    own = {
        name(test, shape): [(f"src/F{e // 100}.java", e % 100 + 1) for e in sorted(elements)]
        for test in range(tests)
        for elements in [covered(rng, test, tests, shape)]
    }
    pairs = ((test, file, line) for test, places in own.items() for file, line in places)

    def lcov(test: str) -> str:
        return lines(f"SF:{file}\nDA:{line},1\nend_of_record" for file, line in own[test])

    def jacoco(test: str) -> str:
        source = '<sourcefile name="{}"><line nr="{}" mi="0" ci="1"/></sourcefile>'
        body = "".join(source.format(file[4:], line) for file, line in own[test])
        return f'<report name="r"><package name="src">{body}</package></report>'

    match layout:
        case "table":
            return lines((f"{test},{file}:{line}" for test, file, line in pairs), "test,unit")
        case "lcov":
            return "".join(f"TN:{test}\n{lcov(test)}" for test in own)
        case "jacoco":
            return {f"{test}.xml": jacoco(test) for test in own}
        case "coverage.py":
            files: dict[str, dict[str, dict[int, list[str]]]] = {}
            for test, file, line in pairs:
                contexts = files.setdefault(file, {"contexts": {}})["contexts"]
                contexts.setdefault(line, []).append(f"{test}|run")
            return json.dumps({"meta": {"format": 3, "show_contexts": True}, "files": files})
        case _:
            return lines(" ".join([test, *(f"{f}:{n}" for f, n in own[test])]) for test in own)


@generated(".diff")
def diff(rng: Random, files: int) -> str:
    hunk = "--- a/src/F{0}.java\n+++ b/src/F{0}.java\n@@ -{1},1 +{1},1 @@\n-old\n+new"
    return lines(hunk.format(file, rng.randint(1, 100)) for file in range(files))


@generated(".txt")
def names(_: Random, count: int) -> str:
    return lines(map(name, range(count)))


@generated(".csv")
def costs(rng: Random, tests: int, shape: str = "") -> str:
    def row(test: int) -> str:
        cost = 1 if shape == "ties" else rng.lognormvariate(0, 1) + 0.001
        return f"{name(test, shape)},{cost:.3f},{rng.random() < 0.1:d}"

    return lines(map(row, range(tests)), "test,cost,failure_rate")


@generated(".xml")
def junit(rng: Random, tests: int, shape: str = "") -> str:
    """The classes have one more package than the coverage gives them, so names match loosely."""
    case = '<testcase classname="org.{}" name="{}" time="{:.3f}"/>'
    cases = (case.format(*name(t, shape).rsplit(".", 1), rng.random()) for t in range(tests))
    return f"<testsuite>{lines(cases)}</testsuite>"


@generated(".csv")
def faults(rng: Random, tests: int, count: int) -> str:
    rows = ([name(t), *(f"{rng.random() < 0.05:d}" for _ in range(count))] for t in range(tests))
    return lines(map(",".join, rows), ",".join(["test", *(f"f{f}" for f in range(count))]))


@generated(".csv")
def observations(rng: Random, techniques: int, subjects: int, runs: int, digits: int = 6) -> str:
    rows = (
        f"t{technique},s{subject},{rng.gauss(technique / techniques, 1):.{digits}f}"
        for technique in range(techniques)
        for subject in range(subjects)
        for _ in range(runs)
    )
    return lines(rows, "technique,subject,value")


@generated(".txt")
def model(rng: Random, variables: int, shape: str = "", layout: str = "coo") -> str:
    def partners(i: int) -> Iterable[int]:
        match shape:
            case "dense":
                return range(i)
            case "star":
                return [0]
            case "pairs":
                return [i - 1] * (i % 2)
            case _:
                return {rng.randrange(i) for _ in range(3)}

    def weight() -> float:
        return 1 if shape == "ties" or layout == "gset" else round(rng.gauss(0, 1), 4)

    terms = [(j, i, weight()) for i in range(1, variables) for j in partners(i)]
    if layout == "json":
        heads, tails, biases = zip(*terms, strict=True)
        return json.dumps(
            {
                "type": "BinaryQuadraticModel",
                "version": {"bqm_schema": "3.0.0"},
                "use_bytes": False,
                "variable_type": "SPIN",
                "variable_labels": [f"x{i}" for i in range(variables)],
                "num_variables": variables,
                "num_interactions": len(terms),
                "offset": 0,
                "linear_biases": [0] * variables,
                "quadratic_head": heads,
                "quadratic_tail": tails,
                "quadratic_biases": biases,
            }
        )
    header, first = {
        "coo": ("# vartype=SPIN", 0),
        "gset": (f"{variables} {len(terms)}", 1),
        "qbsolv": (f"p qubo 0 {variables} 0 {len(terms)}", 0),
    }[layout]
    return lines((f"{i + first} {j + first} {w:.4f}" for i, j, w in terms), header)


@generated(".csv")
def subjects(rng: Random, count: int, features: int = 8) -> str:
    rows = (
        ",".join([f"s{s}", str(10 + s % 300), *(str(rng.randrange(99)) for _ in range(features))])
        for s in range(count)
    )
    return lines(rows, ",".join(["subject", "branches", *(f"f{f}" for f in range(features))]))


@generated(".csv")
def tuning_runs(rng: Random, count: int, configurations: int = 4, seeds: int = 4) -> str:
    rows = (
        f"s{s},c{c},{seed},{int((10 + s % 300) * (0.5 + (c + s) % 5 / 20 + rng.random() / 10))}"
        for s in range(count)
        for c in range(configurations)
        for seed in range(seeds)
    )
    return lines(rows, "subject,config,seed,score")


@generated(".toml")
def study(_: Random, count: int, parameters: int) -> str:
    """Each trial is one `echo`."""
    holes = "".join(f"{{p{p}}}" for p in range(parameters))
    command = ["sh", "-c", f"echo {holes}", "{subject}", "{seed}"]
    head = f'command = {json.dumps(command)}\nsubjects = "{subjects(count).name}"\n[parameters]'
    return lines((f"p{p} = {{ values = [1, 2, 3], default = 2 }}" for p in range(parameters)), head)


@generated("")
def java(rng: Random, size: int, shape: str = "") -> dict[str, str]:
    """A project in which `p.Main::main` reaches `size` classes, members or statements."""
    each = range(size)

    def method(index: int, callee: str) -> str:
        return f"int f{index}; int m{index}(int x) {{ return x > f{index} ? {callee}(x) : 0; }}"

    def calling(target: Callable[[int], int]) -> dict[str, str]:
        return {f"C{i}": f"class C{i} {{ {method(0, f'new C{target(i)}().m0')} }}" for i in each}

    def one_method(body: Iterable[str]) -> dict[str, str]:
        return {"C0": f"class C0 {{ int m0(int x) {{ {lines(body)} return x; }} }}"}

    match shape:
        case "cycle":
            classes = calling(lambda i: (i + 1) % size)
        case "one file":
            classes = {"C0": lines(calling(lambda i: (i + 1) % size).values())}
        case "members":
            members = (method(i, f"m{(i + 1) % size}") for i in each)
            classes = {"C0": f"class C0 {{ {lines(members)} }}"}
        case "statements":
            classes = one_method(f"int v{i} = x; if (v{i} > {i}) x += v{i // 2};" for i in each)
        case "cases":
            classes = one_method(["switch (x) {", *(f"case {i}: x++; break;" for i in each), "}"])
        case "lambdas":
            classes = one_method(f"Runnable r{i} = () -> m0({i}); new Object() {{}};" for i in each)
        case "subclasses":
            body = "int m0(int x) {{ C0 next = new C{}(); return next.m0(x); }}"
            parent = {i: " extends C0" * (i > 0) for i in each}
            classes = {
                f"C{i}": f"class C{i}{parent[i]} {{ {body.format((i + 1) % size)} }}" for i in each
            }
        case _:
            classes = {}
            for i in each:
                calls = (method(m, f"new C{rng.randrange(size)}().m{m // 2}") for m in range(1, 6))
                first = method(0, f"m{rng.randint(1, 5)}(x) + new C{(i + 1) % size}().m0")
                classes[f"C{i}"] = f"class C{i} {{ {lines([first, *calls])} }}"
    main = "public static void main(String[] arguments) { new C0().m0(1); }"
    classes["Main"] = f"public class Main {{ {main} }}"
    return {f"p/{file}.java": f"package p;\n{text}\n" for file, text in classes.items()}


def main_class(value: object) -> str:
    check = f"if ({value} < 0) throw new AssertionError();"
    return f"package p; public class Main {{ public static void main(String[] a) {{ {check} }} }}"


@generated(".stream")
def commits(rng: Random, count: int, classes: int) -> str:
    """For `git fast-import`: each commit changes a number, and `p.Main` fails from one of them on."""
    culprit = rng.randrange(1, count)

    def file(root: str, name: str, text: str) -> str:
        return f"M 644 inline src/{root}/java/p/{name}.java\ndata {len(text)}\n{text}"

    def commit(number: int) -> str:
        def holding(name: str) -> str:
            text = f"package p; class {name} {{ static int n = {culprit - 1 - number}; }}"
            return file("main", name, text)

        head = f"commit refs/heads/main\ncommitter - <-> {number} +0000\ndata 0"
        test = file("test", "Main", main_class("C0.n"))
        return lines([head, test, *(holding(f"C{i}") for i in range(1 if number else classes))])

    return lines(map(commit, range(count)))


def repository(count: int, classes: int) -> Path:
    stream = commits(count, classes)
    folder = stream.with_suffix("")
    if not folder.exists():
        subprocess.run(["git", "init", "--quiet", "--initial-branch=main", folder], check=True)
        fill = ["git", "fast-import", "--quiet"]
        subprocess.run(fill, cwd=folder, input=stream.read_bytes(), check=True)
    return folder


@generated("")
def snapshots(_: Random, count: int) -> dict[str, str]:
    rows = lines((f"{i},p.Main::main" for i in range(count)), "folder,test")
    return {"list.csv": rows, **{f"{i}/src/p/Main.java": main_class(i) for i in range(count)}}


@generated(".csv")
def instances(rng: Random, count: int, features: int, techniques: int, shape: str) -> str:
    """MATILDA's metadata. Three hidden traits drive both the features and the results."""
    mixes = [[rng.gauss(0, 1) for _ in range(3)] for _ in range(features + techniques)]

    def row(number: int) -> str:
        spread = 1e-3 if shape == "clump" and number % 10 else 1
        traits = [rng.gauss(0, spread) for _ in range(3)]
        sums = (sum(map(float.__mul__, mix, traits)) + rng.gauss(0, spread / 2) for mix in mixes)
        cells = (f"{2 ** (value / 2):.{0 if shape == 'ties' else 7}f}" for value in sums)
        return f"i{number},s{number if shape == 'sources' else number % 3},{','.join(cells)}"

    names = [f"feature_{at}" for at in range(features)] + [f"algo_{at}" for at in range(techniques)]
    return lines(map(row, range(count)), ",".join(["instances", "source", *names]))
