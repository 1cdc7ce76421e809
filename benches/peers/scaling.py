"""How time and memory grow with the input: `scaling.py [PATTERN]`. It needs GNU time and a JDK.

Each case runs on one thread at a tenth of its size, at its size and at ten times that. PATTERN picks
cases. The first table has them all, the second the first of each command, and the third the steep ones.
"""

import math
import os
import re
import resource
import subprocess
import sys
from tempfile import TemporaryDirectory
from typing import NamedTuple

from harness import build, print_table, sbst
from scaling_cases import CASES, Case

# A JVM reserves far more address space than it uses, so the limit is on what is written to.
LIMITS = ["prlimit", "--cpu=60", f"--data={8 << 30}"]
NOISE_SECONDS = 0.003
STEEP = 1.35
COLUMNS = ["Command", "What grows", "Size", "CPU s", "Peak MB", "Growth"]


class Cost(NamedTuple):
    seconds: float
    megabytes: float


class Measured(NamedTuple):
    case: Case
    costs: list[Cost]

    def growth(self) -> float:
        """The power of the size, without what the smallest run costs: 1 is linear, 2 quadratic."""
        least, *others = (cost.seconds for cost in self.costs)
        middle, most = (max(seconds - least, NOISE_SECONDS) for seconds in others)
        return math.inf if math.inf in (least, *others) else math.log10(most / middle)

    def cells(self) -> list[str]:
        times = " / ".join(f"{cost.seconds:.2f}" for cost in self.costs)
        sizes = " / ".join(f"{cost.megabytes:.0f}" for cost in self.costs)
        return [*self.case[:2], f"{self.case.size:,}", times, sizes, f"{self.growth():.1f}"]


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(case: Case, size: int) -> Cost:
    program = [build("scaling")] if case.command == "library" else [sbst(), *case.command.split()]
    # A child of this process would count our memory as its own peak; one of `time` does not.
    command = ["time", "--quiet", "--format=%M", *LIMITS, *program, *case.arguments(size)]
    before = children_seconds()
    with TemporaryDirectory() as folder:
        child = subprocess.run(
            list(map(str, command)),
            cwd=folder,
            env={**os.environ, "RAYON_NUM_THREADS": "1"},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            check=False,
        )
    *messages, kilobytes = child.stderr.splitlines()
    found_slowdown = child.returncode == 1 and case.command == "bench diff"
    if child.returncode != 0 and not found_slowdown:
        print(f"status {child.returncode} at size {size}:", *messages[:2], file=sys.stderr)
        return Cost(math.inf, int(kilobytes) / 1024)
    return Cost(children_seconds() - before, int(kilobytes) / 1024)


def main() -> None:
    pattern = sys.argv[1] if sys.argv[1:] else ""
    cases = [case for case in CASES if re.search(pattern, f"{case.command}, {case.varied}")]
    by_command: dict[str, list[Measured]] = {}

    def row(case: Case) -> list[str]:
        sizes = max(case.size // 10, 2), case.size, 10 * case.size
        measured = Measured(case, [run(case, size) for size in sizes])
        by_command.setdefault(case.command, []).append(measured)
        return measured.cells()

    print_table(COLUMNS, map(row, cases))
    groups = by_command.values()
    print_table([*COLUMNS, "Cases"], ([*group[0].cells(), len(group)] for group in groups))
    print_table(COLUMNS, (it.cells() for group in groups for it in group if it.growth() > STEEP))
    if any(it.growth() == math.inf for group in groups for it in group):
        sys.exit("some cases failed, or passed a limit")


if __name__ == "__main__":
    main()
