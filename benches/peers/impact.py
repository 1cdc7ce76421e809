"""`sbst test` beside pytest-testmon, on real Python projects from PyPI.

`faults` seeds faults and asks both which tests to run, `recording` times the first run, `deciding`
times a choice among 50,000 tests, and `history FOLDER PACKAGE` replays a git clone of yours.
"""

import json
import os
import random
import re
import resource
import shutil
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness import HERE, print_table, sbst
from python_faults import faults

WORK = Path(os.environ.get("SBST_WORK", HERE / "target/impact"))
FAULTS_PER_PROJECT = 40
# Each with the folder of its code.
PROJECTS = {
    "jinja2==3.1.6": "src/jinja2",
    "click==8.3.0": "src/click",
    "marshmallow==4.0.1": "src/marshmallow",
    "sqlparse==0.5.3": "sqlparse",
    "toolz==1.0.0": "toolz",
}
LEFT_OUT = [
    # testmon crashes on code whose file name has no dot, which this test of jinja's makes.
    "--deselect=tests/test_loader.py::TestLoaders::test_filesystem_loader_overlapping",
    # These tests of click's fail at random.
    "--deselect=tests/test_utils.py::test_echo_via_pager",
]
OPTIONS = [*LEFT_OUT, "-q", "-p", "no:cacheprovider", "-p", "times", "-W", "default", "--tb=no"]
# A plugin that writes what was collected, and how each test ended.
TIMES = """
import json, os
found = {"selected": [], "seconds": {}, "failed": [], "broken": False}
def pytest_collectreport(report):
    found["broken"] |= report.failed
def pytest_collection_finish(session):
    found["selected"] = [item.nodeid for item in session.items]
def pytest_runtest_logreport(report):
    found["seconds"][report.nodeid] = found["seconds"].get(report.nodeid, 0) + report.duration
    found["failed"] += [report.nodeid] * report.failed
def pytest_unconfigure():
    with open(os.environ["TIMES"], "w") as file:
        json.dump(found, file)
"""


@dataclass
class Project:
    root: Path
    package: str
    keeps_bytecode: bool = False

    def variables(self) -> dict[str, str]:
        search_path = [self.root / Path(self.package).parent, WORK / "plugins"]
        return {
            **os.environ,
            "PYTHONPATH": os.pathsep.join(map(str, search_path)),
            "PYTHONDONTWRITEBYTECODE": "" if self.keeps_bytecode else "1",
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
            "PYTHONHASHSEED": "0",
            "TIMES": str(self.root.with_suffix(".times")),
        }

    def run(self, *command: object, timeout: float = 600) -> tuple[str, float]:
        """What the command printed, and the CPU seconds that it took."""
        self.root.with_suffix(".times").unlink(missing_ok=True)
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        words = [str(word) for word in command]
        done = subprocess.run(
            words,
            cwd=self.root,
            env=self.variables(),
            check=False,
            capture_output=True,
            text=True,
            timeout=timeout,
        )
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return done.stdout, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    def found(self, cpu: float) -> dict[str, Any]:
        path = self.root.with_suffix(".times")
        broken = {"selected": [], "seconds": {}, "failed": [], "broken": True}
        return {**(json.loads(path.read_text()) if path.exists() else broken), "cpu": cpu}

    def plain(self, timeout: float = 600) -> dict[str, Any]:
        return self.found(self.run(*pytest(), timeout=timeout)[1])

    def testmon(self, *options: str) -> dict[str, Any]:
        return self.found(self.run(*pytest(), "-p", "pytest-testmon", "--testmon", *options)[1])

    def ours(self, *options: str) -> dict[str, Any]:
        printed, cpu = self.run(sbst(), "test", "--json", *options, "--", *pytest())
        return {**self.found(cpu), **{key: json.loads(printed)[key] for key in ("selected", "due")}}

    def forget(self) -> None:
        shutil.rmtree(self.root / ".sbst", ignore_errors=True)
        for path in self.root.glob(".testmondata*"):
            path.unlink()


def pytest() -> list[object]:
    return [sys.executable, "-m", "pytest", *OPTIONS]


def write_module(path: Path, content: bytes) -> None:
    path.write_bytes(content)
    # After an edit within the same second, Python would take the old bytecode.
    for bytecode in path.parent.glob(f"__pycache__/{path.stem}.*"):
        bytecode.unlink()


def install(requirement: str, package: str, keeps_bytecode: bool = False) -> Project:
    name = requirement.replace("==", "-")
    if not (WORK / name).exists():
        download = ["download", "-q", "--no-deps", "--no-binary", requirement.split("==")[0]]
        subprocess.run([sys.executable, "-m", "pip", *download, requirement], cwd=WORK, check=True)
        with tarfile.open(WORK / f"{name}.tar.gz") as archive:
            archive.extractall(WORK, filter="data")
    return Project(WORK / name, package, keeps_bytecode)


def judge_faults(project: Project, count: int, seed: int) -> Iterator[dict[str, Any]]:
    """For each fault that loads and breaks a test: what each tool left out, and its share of the time."""
    project.forget()
    whole = project.plain()
    project.ours()
    project.testmon()
    stored = {path: path.read_bytes() for path in project.root.glob(".testmondata*")}
    for fault in faults(project.root, project.package, seed):
        path = project.root / fault.path
        original = path.read_bytes()
        try:
            write_module(path, fault.text.encode())
            truth = project.plain(timeout=10 + 10 * whole["cpu"])
            # A test that is named after the time of day cannot be compared between runs.
            failed = (set(truth["failed"]) & set(whole["seconds"])) - set(whole["failed"])
            if truth["broken"] or not failed:
                continue
            chosen = {"sbst": project.ours("--dry-run"), "testmon": project.testmon("--co")}
        except subprocess.TimeoutExpired:
            continue
        finally:
            write_module(path, original)
            for database in project.root.glob(".testmondata*"):
                database.unlink()
            for database, content in stored.items():
                database.write_bytes(content)
        row: dict[str, Any] = {"fault": f"{fault.kind} at {fault.path}:{fault.line}"}
        for tool, found in chosen.items():
            seconds = sum(whole["seconds"].get(test, 0) for test in found["selected"])
            row[tool] = (
                len(failed - set(found["selected"])),
                seconds / sum(whole["seconds"].values()),
            )
        print(row, file=sys.stderr)
        yield row
        count -= 1
        if count == 0:
            return


def fault_rows() -> Iterator[list[object]]:
    for requirement, package in PROJECTS.items():
        project = install(requirement, package, keeps_bytecode=True)
        rows = list(judge_faults(project, FAULTS_PER_PROJECT, seed=1))
        cells: list[object] = [requirement, len(rows)]
        for tool in ("sbst", "testmon"):
            cells.append(sum(row[tool][0] > 0 for row in rows))
            cells.append(f"{statistics.mean(row[tool][1] for row in rows):.0%}")
        yield cells


def recording_rows() -> Iterator[list[object]]:
    for requirement, package in PROJECTS.items():
        project, times = install(requirement, package), []
        for _ in range(3):
            project.forget()
            times.append([run()["cpu"] for run in (project.plain, project.ours, project.testmon)])
        plain, ours, testmon = map(min, zip(*times, strict=True))
        share = (ours - plain) / (testmon - plain)
        yield [requirement, *(f"{cpu:.2f}" for cpu in (plain, ours, testmon)), f"{share:.2f}"]


def history_rows(folder: str, package: str, commits: str = "100") -> Iterator[list[object]]:
    project = Project(Path(folder).resolve(), package, keeps_bytecode=True)
    listed, _ = project.run("git", "rev-list", "--first-parent", f"-{int(commits) + 1}", "HEAD")
    rows: dict[str, list[tuple[float, bool, float]]] = {}
    project.forget()
    for number, commit in enumerate(reversed(listed.split())):
        project.run("git", "checkout", "--quiet", commit)
        truth, chosen = project.plain(), {"sbst": project.ours(), "testmon": project.testmon()}
        if number == 0:
            continue
        reasons = " ".join({test["reason"] for test in chosen["sbst"]["due"]})
        keeps_build = not re.search(r"\.(toml|cfg|ini|lock) (changed|is new|was removed)", reasons)
        for tool, found in chosen.items():
            seconds = sum(truth["seconds"].get(test, 0) for test in found["selected"])
            share = seconds / (sum(truth["seconds"].values()) or 1)
            row = (share, bool(set(truth["failed"]) - set(found["selected"])), found["cpu"])
            print(commit, tool, *row, keeps_build, file=sys.stderr)
            rows.setdefault(tool, []).append(row)
            if keeps_build:
                rows.setdefault(f"{tool}, where no build file changed", []).append(row)
    for name, own in sorted(rows.items()):
        shares, misses, cpus = zip(*own, strict=True)
        yield [name, len(own), f"{statistics.mean(shares):.0%}", sum(misses), f"{sum(cpus):.0f}"]


def write_large_project(root: Path) -> None:
    """20,000 functions in 500 modules, and 50,000 tests that each enter 200 of them."""
    generator = random.Random(1)
    (root / "large").mkdir(parents=True, exist_ok=True)
    (root / "tests").mkdir(exist_ok=True)
    for module in range(500):
        functions = [f"def f{n}(x):\n    return f{n + 1}(x) + STEP\n" for n in range(39)]
        text = "\n".join(["STEP = 0", *functions, "def f39(x):\n    return x\n"])
        (root / f"large/m{module}.py").write_text(text)
    for file in range(1000):
        modules = [f"m{module}" for module in generator.sample(range(500), 20)]
        lines = [f"from large import {', '.join(modules)}"]
        for test in range(50):
            calls = [f"    {module}.f0(1)" for module in generator.sample(modules, 5)]
            lines += [f"def test_{test}():", *calls]
        (root / f"tests/test_{file}.py").write_text("\n".join(lines) + "\n")


def own_cost(project: Project, *options: str) -> list[object]:
    """The tests selected, and the CPU time and peak memory of sbst without those of pytest."""
    command = [str(word) for word in (sbst(), "test", "--json", *options, "--", *pytest())]
    with tempfile.TemporaryFile() as printed:
        process = subprocess.Popen(
            command,
            cwd=project.root,
            env=project.variables(),
            stdout=printed,
            stderr=subprocess.DEVNULL,
        )
        peak, status = 0, Path(f"/proc/{process.pid}/status")
        while not os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT | os.WNOHANG):
            peak = max([peak, *map(int, re.findall(r"VmHWM:\s+(\d+)", status.read_text()))])
            time.sleep(0.005)
        ticks = status.with_name("stat").read_text().split()[13:15]
        process.wait()
        printed.seek(0)
        selected = len(json.load(printed)["selected"])
    return [selected, sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK"), peak // 1000]


def deciding_rows() -> Iterator[list[object]]:
    project = Project(WORK / "large", "large")
    write_large_project(project.root)
    project.forget()
    yield ["The first run", *own_cost(project)]
    module = project.root / "large/m0.py"
    module.write_text(module.read_text().replace("STEP = 0", "STEP = 1"))
    yield ["Deciding after an edit", *own_cost(project, "--dry-run")]
    yield ["Deciding, running and storing", *own_cost(project)]


def main() -> None:
    (WORK / "plugins").mkdir(parents=True, exist_ok=True)
    (WORK / "plugins/times.py").write_text(TIMES)
    tables = sys.argv[1:] or ["faults", "recording", "deciding"]
    if tables[0] == "history":
        header = ["Tool", "Commits", "Share of the time", "With a miss", "CPU s"]
        print_table(header, history_rows(*tables[1:]))
    if "faults" in tables:
        header = ["Project", "Faults", "sbst misses", "Its share", "testmon misses", "Its share"]
        print_table(header, fault_rows())
    if "deciding" in tables:
        print_table(["50,000 tests", "Selected", "sbst's own CPU s", "MB"], deciding_rows())
    if "recording" in tables:
        header = ["Project", "Plain CPU s", "sbst", "testmon", "Our overhead over testmon's"]
        print_table(header, recording_rows())


if __name__ == "__main__":
    main()
