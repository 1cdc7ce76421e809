"""`sbst java metrics` beside rust-code-analysis, and its growth on the JDK's sources.

The argument `peer` leaves out the growth, which needs lib/src.zip at JAVA_HOME or JAVA_SOURCES_ZIP.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
import zipfile
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from harness import HERE, ROOT, print_table, sbst

SUBJECTS = Path(os.environ.get("SBST_JAVA_SUBJECTS", ROOT / "target/java-subjects"))
PEER = HERE / "target/tools/bin/rust-code-analysis-cli"
PROJECTS = {
    "commons-lang 3.12": "lang-3.12.0/src/main/java",
    "commons-collections 3.2": "collections-3.2.2/src/java",
    "httpclient 3.1": "httpclient-3.1/src/java",
}
ROUNDS = 7


@dataclass
class Cost:
    wall: float
    cpu: float
    megabytes: float


def run(*command: object) -> Cost:
    """Runs a command on all cores."""
    env = {name: value for name, value in os.environ.items() if name != "RAYON_NUM_THREADS"}
    start, quiet = time.perf_counter(), subprocess.DEVNULL
    child = subprocess.Popen(list(map(str, command)), stdout=quiet, stderr=quiet, env=env)
    _, status, usage = os.wait4(child.pid, 0)
    assert status == 0, command
    wall = time.perf_counter() - start
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def side_by_side(name: str, out: Path) -> list[str]:
    folder = SUBJECTS / PROJECTS[name]
    ours: list[object] = [sbst(), "java", "metrics", folder, "--out", out]
    peer: list[object] = [PEER, "--metrics", "-O", "json", "-p", folder]
    # It sets two of its jobs aside, so on two cores its default is one worker.
    every_core = [*peer, "--num-jobs", (os.cpu_count() or 1) + 2]
    commands = [[*ours, "--groups", "ck"], ours, peer, every_core]
    rounds = [[run(*command) for command in commands] for _ in range(ROUNDS)]
    columns = list(zip(*rounds, strict=True))
    walls = [median(cost.wall for cost in column) for column in columns]
    cpus = [median(cost.cpu for cost in column) for column in columns]
    cells = [f"{wall:.3f} ({cpu:.2f})" for wall, cpu in zip(walls, cpus, strict=True)]
    return [name, *cells, f"{walls[2] / walls[1]:.2f}, {walls[3] / walls[1]:.2f}"]


def growth(work: Path, part: int) -> list[str]:
    """A seeded sample of one in `part` of the JDK's files."""
    archive = os.environ.get("JAVA_SOURCES_ZIP") or f"{os.environ['JAVA_HOME']}/lib/src.zip"
    with zipfile.ZipFile(archive) as sources:
        files = sources.infolist()
        files = random.Random(1).sample(files, len(files))[: len(files) // part]
        sources.extractall(work / "jdk", files)
    size = sum(file.file_size for file in files) / 1e6
    cost = run(sbst(), "java", "metrics", work / "jdk", "--out", work / "out.csv")
    times = [f"{cost.wall:.1f}", f"{cost.cpu:.1f}", f"{cost.cpu / size:.2f}"]
    return [str(len(files)), f"{size:.0f}", *times, f"{cost.megabytes:.0f}"]


def main() -> None:
    subprocess.run([ROOT / ".ci/java-subjects", SUBJECTS], check=True)
    if not PEER.exists():
        install = ["cargo", "install", "--locked", "rust-code-analysis-cli@0.0.25", "--root"]
        subprocess.run([*install, PEER.parent.parent], check=True)
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        print_table(
            ["Wall (CPU) s", "sbst, CK's metrics", "sbst, all", "peer", "on every core", "Lead"],
            (side_by_side(name, work / "out.csv") for name in PROJECTS),
        )
        if sys.argv[1:] == ["peer"]:
            return
        print_table(
            ["Files", "MB of source", "Wall s", "CPU s", "CPU s per MB", "Peak MB"],
            # A larger sample with the same seed holds the smaller one.
            (growth(work, part) for part in (8, 2, 1)),
        )


if __name__ == "__main__":
    main()
