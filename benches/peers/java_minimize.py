"""The minimizer on a random sample of real tests: `java_minimize.py [TABLE]`.

It needs Debian 12 with junit4, libjacoco-java, libcommons-logging-java and libcommons-codec-java,
and micromamba. The tables of outcomes take a quarter of an hour each.
"""

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import mean, median
from typing import Any

from harness import print_table, sbst
from java_reference import CLASSPATH, COLLECTIONS, SUBJECTS, WORK, Subject, expected, jdk, output

OUT = WORK / f"out-{os.getpid()}"


def command(subject: Subject, tests: list[str], *options: object) -> list[object]:
    project = ["--source", subject.main, subject.test, "--classpath", CLASSPATH, "--out", OUT]
    return [sbst(), "java", "minimize", "--json", *project, "--test", *tests, *options]


def minimize(subject: Subject, tests: list[str], *options: object) -> Any:
    return json.loads(output(*command(subject, tests, *options), folder=subject.folder) or "{}")


def ending(result: Any) -> str:
    return str(result.get("exception", result.get("outcome")))


def outcomes(version: int) -> Iterator[list[object]]:
    """Without --verify the output is that of the first attempt, run on a plain JVM."""
    for subject in SUBJECTS:
        static = verified = undecided = 0
        for test, wanted in expected(subject).items():
            result = minimize(subject, [test], "--verify", "--jdk", jdk(version))
            is_match = ending(result) == wanted
            is_static = is_match and result["attempts"] == 1
            is_static = is_static and not result["tests"][0]["java_options"]
            static, verified = static + is_static, verified + is_match
            undecided += ending(result) == "undecided"
            if not is_static:
                print(test, wanted, result.get("attempts"), result.get("tests"), file=sys.stderr)
        yield [subject.name, version, len(expected(subject)), static, verified, undecided]


def repaired() -> Iterator[list[object]]:
    """One tree serves all tests."""
    for subject in SUBJECTS:
        wanted = expected(subject)
        result = minimize(subject, list(wanted), "--verify", "--mode", "repair", "--jdk", jdk(17))
        misses = [test for test in result["tests"] if ending(test) != wanted[test["test"]]]
        print(*misses, sep="\n", file=sys.stderr)
        yield [subject.name, len(wanted), len(wanted) - len(misses), result["attempts"]]


def accuracy() -> Iterator[list[object]]:
    for subject in SUBJECTS:
        for mode in ["members", "classes"]:
            results = [
                minimize(subject, [test], "--mode", mode, "--coverage", subject.report(test))
                for test, wanted in expected(subject).items()
                if wanted == "pass"
            ]
            scores = [result["accuracy"] for result in results if result]
            means = [
                f"{mean(score[key] for score in scores):.3f}" for key in ["precision", "recall"]
            ]
            yield [subject.name, mode, len(scores), *means]


def cost(arguments: list[object], folder: Path) -> tuple[float, float, float]:
    """CPU seconds, wall seconds and megabytes."""
    start, quiet = time.perf_counter(), subprocess.DEVNULL
    child = subprocess.Popen(list(map(str, arguments)), cwd=folder, stdout=quiet, stderr=quiet)
    usage = os.wait4(child.pid, 0)[2]
    return usage.ru_utime + usage.ru_stime, time.perf_counter() - start, usage.ru_maxrss / 1024


def tenfold() -> Subject:
    """Ten copies of commons-collections, each in packages of its own."""
    copies = Subject("collections-tenfold", COLLECTIONS.main, COLLECTIONS.test)
    for copy in range(0 if copies.folder.exists() else 10):
        for file in COLLECTIONS.sources():
            inner = str(file.relative_to(COLLECTIONS.folder)).replace("/apache/", f"/a{copy}/")
            (copies.folder / inner).parent.mkdir(parents=True, exist_ok=True)
            text = file.read_bytes().replace(b"org.apache.", f"org.a{copy}.".encode())
            (copies.folder / inner).write_bytes(text)
    return copies


def speed() -> Iterator[list[object]]:
    tests, copies = list(expected(COLLECTIONS)), tenfold()
    everywhere = [test.replace(".apache.", f".a{copy}.") for copy in range(10) for test in tests]
    whole = ["-nowarn", "-encoding", "ISO-8859-1", "-cp", CLASSPATH, "-d", WORK / "javac"]
    javac = [jdk(17) / "bin/javac", "--release", "7", *whole, *COLLECTIONS.sources()]
    rows = [
        ("one test", COLLECTIONS, [command(COLLECTIONS, [test]) for test in tests]),
        ("100 tests at once", COLLECTIONS, [command(COLLECTIONS, tests)] * 5),
        ("tenfold, one test", copies, [command(copies, [test]) for test in everywhere[:20]]),
        ("tenfold, 1,000 tests at once", copies, [command(copies, everywhere)] * 3),
        ("javac --release 7 on all", COLLECTIONS, [javac]),
    ]
    for name, subject, commands in rows:
        cpu, wall, memory = zip(*(cost(it, subject.folder) for it in commands), strict=True)
        times = [f"{it:.3f}" for it in [median(cpu), max(cpu), median(wall)]]
        yield [name, *times, f"{max(memory):.0f}"]


if __name__ == "__main__":
    matches = ["subject", "JDK", "tests", "match without --verify", "with it", "undecided"]
    tables = {
        "speed": (["work", "CPU s", "at most", "wall s", "MB"], speed()),
        "accuracy": (["subject", "mode", "tests", "precision", "recall"], accuracy()),
        "17": (matches, outcomes(17)),
        "21": (matches, outcomes(21)),
        "repair": (["subject", "tests", "match", "compilations"], repaired()),
    }
    for name in sys.argv[1:] or tables:
        print_table(*tables[name])
    shutil.rmtree(OUT, ignore_errors=True)
