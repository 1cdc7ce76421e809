"""Instance Space Analysis beside `instancespace`, with the same options.json, on one thread.

SBST_DATA names the folder with the tables. The peer needs Python 3.12, which PYTHON_3_12 may name,
and its licence allows only non-commercial use.
"""

import json
import os
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from harness import HERE, print_table, run_rust
from sklearn.decomposition import PCA
from sklearn.ensemble import RandomForestClassifier

PEER = HERE / ".venv" / "instancespace"


def install_peer() -> None:
    if not PEER.exists():
        subprocess.check_call([os.environ.get("PYTHON_3_12", "python3.12"), "-m", "venv", PEER])
    subprocess.check_call([PEER / "bin/pip", "install", "--quiet", "instancespace==0.4.1"])


def run_both(name: str, options: dict[str, Any], last_stage: str) -> tuple[Any, Any]:
    metadata = Path(os.environ["SBST_DATA"]) / "isa" / name / "metadata.csv"
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        print(json.dumps(options), file=file, flush=True)
        command = [PEER / "bin/python", HERE / "isa_peer.py", metadata, file.name, last_stage]
        peer = subprocess.run(list(map(str, command)), check=True, capture_output=True)
        return run_rust("isa", metadata, file.name), json.loads(peer.stdout.splitlines()[-1])


def forest_error(ours: Any, features: list[int]) -> float:
    """What feature selection minimizes, by scikit-learn's forests."""
    scaled = np.reshape(ours["scaled"], (-1, len(ours["features"])))
    components = PCA(2).fit_transform(scaled[:, features])
    forest = RandomForestClassifier(100, oob_score=True, random_state=0)
    techniques = np.reshape(ours["good"], (len(scaled), -1)).T
    return float(np.mean([1 - forest.fit(components, good).oob_score_ for good in techniques]))


def row(work: str, seconds: tuple[float, float], quality: str) -> list[str]:
    ours, theirs = seconds
    return [work, f"{ours:.2f} s", f"{theirs:.1f} s", f"**{theirs / ours:.0f}**", quality]


def rows() -> Iterator[list[str]]:
    for classifier, name in [("knn", "nearest neighbours"), ("svm", "SVM")]:
        options = {
            "perf": {"MaxPerf": True, "AbsPerf": False, "epsilon": 0.05},
            "sifted": {"flag": False},
            "pythia": {"classifier": classifier},
            "trace": {"usesim": False, "PI": 0.75},
        }
        ours, peer = run_both("sbst", options, "")
        errors = f"PILOT's error {ours['error']:.2f}, {peer['error']:.2f}"
        yield row(
            f"The paper's data, {name}", (ours["seconds"], sum(peer["seconds"].values())), errors
        )

    options = {"perf": {"MaxPerf": False, "AbsPerf": False, "epsilon": 0.05}, "sifted": {"K": 6}}
    ours, peer = run_both("knapsack", options, "Sifted")
    theirs = [ours["features"].index(name) for name in peer["selected"]]
    errors = (
        f"Forest error {forest_error(ours, ours['selected']):.3f}, {forest_error(ours, theirs):.3f}"
    )
    yield row(
        "Knapsack, 6 of 44 features", (ours["sifting_seconds"], peer["seconds"]["Sifted"]), errors
    )


if __name__ == "__main__":
    install_peer()
    print_table(["Work", "sbst", "instancespace", "Lead", "Quality: ours, theirs"], rows())
