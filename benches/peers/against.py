"""`sbst bench run --against` on two real suites: `against.py [UNCHANGED_TRIALS SLOWED_TRIALS]`.

Each version is built once and committed as a program, so that a trial only measures.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from harness import print_table, sbst

GO_LOOP = "for i := 0; i < b.N; i++ {"
# Both harnesses divide the time by the rounds that they asked for, so more rounds are a slowdown.
RUST_LOOP = """
fn iter_longer(bencher: &mut criterion::Bencher, mut round: impl FnMut()) {
    bencher.iter_custom(|rounds| {
        let start = std::time::Instant::now();
        (0..rounds + rounds * hint::black_box(PERCENT) / 100).for_each(|_| round());
        start.elapsed()
    });
}
"""


@dataclass
class Suite:
    name: str
    build: Callable[[Path, int], Path]
    """Builds in a folder, with some benchmarks slower by so many percent."""
    slowed: str
    """What the names of those benchmarks have in them."""
    call: str


def build_go(folder: Path, percent: int) -> Path:
    root = subprocess.check_output(["go", "env", "GOROOT"], text=True).strip()
    for name in ("hex.go", "hex_test.go"):
        shutil.copyfile(Path(root, "src/encoding/hex", name), folder / name)
    (folder / "go.mod").write_text("module example.org/hex\ngo 1.19\n")
    tests = folder / "hex_test.go"
    before, start, rest = tests.read_text().partition("func BenchmarkEncode(")
    longer = f"for i, n := 0, b.N+b.N*{percent}/100; i < n; i++ {{"
    tests.write_text(before + start + rest.replace(GO_LOOP, longer, 1))
    subprocess.run(["go", "test", "-vet=off", "-c", "-o", "suite"], cwd=folder, check=True)
    return folder / "suite"


def build_criterion(folder: Path, percent: int) -> Path:
    (folder / "Cargo.toml").write_text(
        'package = { name = "suite", edition = "2021" }\nbin = [{ name = "suite", path = "main.rs" }]\n'
        '[dependencies]\nitoa = "=1.0.19"\ncriterion = { version = "0.8", default-features = false }\n'
    )
    listed = subprocess.check_output(["cargo", "metadata", "-q", "--format-version=1"], cwd=folder)
    [itoa] = [own for own in json.loads(listed)["packages"] if own["name"] == "itoa"]
    source = (Path(itoa["manifest_path"]).parent / "benches/bench.rs").read_text()
    source = source.replace("b.iter(move ||", "iter_longer(b, move ||", 1)
    (folder / "main.rs").write_text(source + RUST_LOOP.replace("PERCENT", str(percent)))
    build = ["cargo", "build", "-q", "--release", "--target-dir", "target"]
    subprocess.run(build, cwd=folder, check=True)
    return folder / "target/release/suite"


SUITES = [
    Suite(
        "Go, encoding/hex",
        build_go,
        "BenchmarkEncode",
        "--suite names -- ./suite -test.run=^$ -test.bench=^{benchmark}$/^(256|1024)$"
        " -test.cpu=1 -test.benchtime=300us -test.count=15",
    ),
    Suite(
        "Criterion, itoa",
        build_criterion,
        "/itoa",
        "--harness criterion --filter u64[max] --filter i16[min] -- ./suite --noplot"
        " --warm-up-time 0.002 --measurement-time 0.015 --sample-size 30 --nresamples 100",
    ),
]


def measure(suite: Suite, folder: Path, trials: int, percent: int) -> list[str]:
    call = [
        str(sbst().resolve()),
        "bench",
        "run",
        "--against",
        "HEAD",
        "--json",
        *suite.call.split(),
    ]
    printed = (
        subprocess.run(call, cwd=folder, capture_output=True, check=False) for _ in range(trials)
    )
    runs = [json.loads(run.stdout) for run in printed]
    red = sum(any(own["verdict"] == "slower" for own in run["changes"]) for run in runs)
    changes = [own for run in runs for own in run["changes"]]
    slowed = [own["verdict"] == "slower" for own in changes if suite.slowed in own["benchmark"]]
    unknown = fmean(own["verdict"] == "unknown" for own in changes)
    pairs = fmean(outcome["forks"] for run in runs for outcome in run["outcomes"])
    found = f"{fmean(slowed):.0%}" if percent else ""
    return [
        suite.name,
        f"{percent}%",
        f"{red} of {trials}",
        found,
        f"{unknown:.0%}",
        f"{pairs:.1f}",
    ]


def rows(suite: Suite, unchanged: int, slowed: int) -> Iterator[list[str]]:
    with tempfile.TemporaryDirectory() as sources, tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copy(suite.build(Path(sources), 0), folder)
        (folder / "names").write_text("BenchmarkEncode\nBenchmarkDecode\n")
        git = ["git", "-c", "user.name=A", "-c", "user.email=a@example.org"]
        for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "Start"]):
            subprocess.run([*git, *arguments], cwd=folder, check=True)
        yield measure(suite, folder, unchanged, 0)
        shutil.copy(suite.build(Path(sources), 5), folder)
        yield measure(suite, folder, slowed, 5)


if __name__ == "__main__":
    counts = [int(count) for count in sys.argv[1:]] or [50, 20]
    header = [
        "Suite",
        "Slowdown",
        "Red",
        "Slowed benchmarks found",
        "Unknown",
        "Pairs for a target",
    ]
    print_table(header, (row for suite in SUITES for row in rows(suite, *counts)))
