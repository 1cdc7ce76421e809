"""Change points beside Apache Otava, on the labelled series at SBST_DATA/change-points."""

import csv
import gzip
import json
import os
import random
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from statistics import fmean

from harness import print_table, run_rust, sbst, timed

Series = dict[str, list[float]]
Points = dict[str, set[int]]
MARGIN = 5


def read(folder: Path) -> tuple[Series, dict[str, dict[str, set[int]]]]:
    """The values of each series, and its marks by annotator."""
    series: Series = defaultdict(list)
    places = {}
    with gzip.open(folder / "series.csv.gz", "rt", newline="") as file:
        for row in csv.DictReader(file):
            places[row["benchmark"], row["version"]] = len(series[row["benchmark"]])
            series[row["benchmark"]].append(float(row["value"]))
    labels: dict[str, dict[str, set[int]]] = defaultdict(dict)
    with (folder / "labels.csv").open(newline="") as table:
        for row in csv.DictReader(table):
            marks = labels[row["benchmark"]].setdefault(row["annotator"], set())
            if row["version"]:
                marks.add(places[row["benchmark"], row["version"]])
    return series, labels


def ours(series: Series) -> Points:
    """What a user of the command gets."""
    with tempfile.NamedTemporaryFile("w", suffix=".csv", newline="") as file:
        rows = [(at, name, x) for name, values in series.items() for at, x in enumerate(values)]
        csv.writer(file).writerows([("version", "benchmark", "value"), *rows])
        file.flush()
        printed = subprocess.check_output([sbst(), "bench", "changes", file.name, "--json"])
    found: Points = {name: set() for name in series}
    for change in json.loads(printed)["changes"]:
        found[change["benchmark"]].add(int(change["version"]))
    return found


def our_seconds(series: Series) -> float:
    """The method alone, as Otava's is timed."""
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        json.dump(list(series.values()), file)
        file.flush()
        return float(run_rust("change_points", file.name))


def otava(series: Series) -> tuple[Points, float]:
    options = import_module("otava.series").AnalysisOptions()
    compute = import_module("otava.analysis").compute_change_points

    def find(values: list[float]) -> set[int]:
        points, _ = compute(values, options.window_len, options.max_pvalue, options.min_magnitude)
        return {int(point.index) for point in points}

    return timed(lambda: {name: find(values) for name, values in series.items()})


def hits(marks: set[int], found: set[int]) -> int:
    """Each mark takes the earliest free report within the margin, which matches the most."""
    free = sorted(found)
    for mark in sorted(marks):
        near = [point for point in free if abs(point - mark) <= MARGIN]
        if near:
            free.remove(near[0])
    return len(found) - len(free)


def f1(found: Points, labels: dict[str, dict[str, set[int]]]) -> float:
    """Precision against anyone's marks, and recall of the average annotator's."""
    right = sum(hits(set().union(*labels[name].values()), own) for name, own in found.items())
    recalled = sum(
        fmean(hits(m, own) for m in labels[name].values()) for name, own in found.items()
    )
    precision = right / sum(map(len, found.values()))
    recall = recalled / sum(fmean(map(len, labels[name].values())) for name in found)
    return 2 * precision * recall / (precision + recall)


def quality() -> Iterator[list[str]]:
    series, labels = read(Path(os.environ["SBST_DATA"], "change-points"))
    for group in ("mozilla", "rtt"):
        part = {name: values for name, values in series.items() if name.startswith(group)}
        fast, (other, slow) = our_seconds(part), otava(part)
        scores = (f"{f1(found, labels):.3f}" for found in (ours(part), other))
        yield [group, *scores, f"{1e3 * fast:.2f}", f"{1e3 * slow:.0f}", f"{slow / fast:.0f}"]


def growth() -> Iterator[list[str]]:
    rng = random.Random(1)
    for length in (10_000, 100_000, 1_000_000):
        values = [100 + 10 * (at // 500 % 2) + rng.gauss(0, 1) for at in range(length)]
        yield [str(length), f"{1e3 * our_seconds({'one': values}):.1f}"]


if __name__ == "__main__":
    print_table(["Series", "F1", "Otava's", "CPU ms", "Otava's", "Lead"], quality())
    print_table(["Length", "CPU ms"], growth())
