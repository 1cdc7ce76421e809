"""What the peer benchmarks share: running our side, timing a peer, printing a table."""

import json
import os
import subprocess
import time
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")
HERE = Path(__file__).parent
ROOT = HERE.parent.parent


@cache
def sbst() -> Path:
    """The command: the one at SBST, or else a plain `--release` build."""
    if "SBST" in os.environ:
        return Path(os.environ["SBST"])
    subprocess.run(["cargo", "build", "-q", "--release", "-p", "sbst-cli"], cwd=ROOT, check=True)
    return ROOT / "target/release/sbst"


@cache
def build(binary: str) -> Path:
    """Builds one program of src/bin with a plain `--release`."""
    target = HERE / "target"
    command = [
        "cargo",
        "build",
        "--quiet",
        "--release",
        "--bin",
        binary,
        "--target-dir",
        str(target),
    ]
    subprocess.run(command, cwd=HERE, check=True)
    return target / "release" / binary


def run_rust(binary: str, *arguments: object) -> Any:
    """Runs one program of src/bin, and returns the JSON that it prints."""
    return json.loads(subprocess.check_output([build(binary), *map(str, arguments)]))


def timed(work: Callable[[], T]) -> tuple[T, float]:
    """Runs `work`, and returns its result with the CPU seconds that it took."""
    start = time.process_time()
    result = work()
    return result, time.process_time() - start


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Prints a Markdown table, each row as soon as it is measured."""
    print(f"| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
    print()
