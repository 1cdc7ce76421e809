"""`sbst bench run --against` on Go's own benchmarks of encoding/hex: `against.py [TRIALS]`."""

import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

from harness import print_table, sbst

SLOWED = "BenchmarkEncode"
LOOP = "for i := 0; i < b.N; i++ {"
# Go reports the time for b.N rounds, so this makes it 5% longer.
LONGER_LOOP = "for i := 0; i < b.N+b.N/20; i++ {"
BUILD = ["--build", "go test -vet=off -c -o suite", "--suite", "names"]
SUITE = ["./suite", "-test.run=^$", "-test.bench=^{benchmark}$"]
LENGTH = ["-test.benchtime=1ms", "-test.count=15"]


def commit_suite(folder: Path) -> None:
    root = subprocess.check_output(["go", "env", "GOROOT"], text=True).strip()
    for name in ("hex.go", "hex_test.go"):
        shutil.copyfile(Path(root, "src/encoding/hex", name), folder / name)
    (folder / "go.mod").write_text("module example.org/hex\ngo 1.19\n")
    (folder / "names").write_text("BenchmarkEncode\nBenchmarkDecode\n")
    git = ["git", "-c", "user.name=A", "-c", "user.email=a@example.org"]
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "Start"]):
        subprocess.run([*git, *arguments], cwd=folder, check=True)


def measure(folder: Path, case: str, trials: int) -> list[str]:
    call = [str(sbst().resolve()), "bench", "run", "--against", "HEAD", "--json", *BUILD]
    call += ["--", *SUITE, *LENGTH]
    runs = [
        json.loads(subprocess.run(call, cwd=folder, stdout=subprocess.PIPE, check=False).stdout)
        for _ in range(trials)
    ]
    verdicts = [[change["verdict"] for change in run["changes"]] for run in runs]
    red = sum("slower" in own for own in verdicts)
    unknown = fmean(verdict == "unknown" for own in verdicts for verdict in own)
    pairs = fmean(outcome["forks"] for run in runs for outcome in run["outcomes"])
    return [case, f"{red} of {trials}", f"{unknown:.0%}", f"{pairs:.1f}"]


def rows(trials: int) -> Iterator[list[str]]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        commit_suite(folder)
        yield measure(folder, "unchanged", trials)
        tests = folder / "hex_test.go"
        before, start, rest = tests.read_text().partition(f"func {SLOWED}(")
        tests.write_text(before + start + rest.replace(LOOP, LONGER_LOOP, 1))
        yield measure(folder, "5% slower", trials)


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 10
    print_table(["Code", "Red", "Verdicts unknown", "Pairs for a target"], rows(count))
