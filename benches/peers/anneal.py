"""QUBO sampling beside OpenJij and dwave-samplers, on one thread.

SBST_DATA names the folder with the Gset and OR-Library instances. Arguments pick among the tables
`rates`, `solutions`, `limited`, `generated` and `threads`.
"""

import csv
import gzip
import json
import math
import os
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import Any

import anneal_models
import dimod
import openjij
from dwave.samplers import SimulatedAnnealingSampler, TabuSampler
from harness import print_table, run_rust, timed

SCRATCH = tempfile.TemporaryDirectory()
TROTTER_SLICES = 4
CONFIDENCE = 0.99


@dataclass(frozen=True)
class Reads:
    energies: list[float]
    seconds: float


class Instance:
    """A model to minimize, for dimod and in a file for us."""

    def __init__(self, name: str, bqm: Any, best: float = -math.inf) -> None:
        self.name, self.bqm, self.best = name, bqm, best
        self.path = Path(SCRATCH.name) / "model.json"
        self.path.write_text(json.dumps(bqm.to_serializable()))

    def ours(self, sampler: str, seed: int = 0, threads: int = 1, **limits: float) -> Any:
        settings = (f"{name}={value}" for name, value in limits.items())
        return run_rust("anneal", self.path, sampler, seed, threads, *settings)

    def sample(self, sampler: str, reads: int, sweeps: int) -> Reads:
        """For tabu search, `sweeps` is a read's milliseconds."""
        if sampler.startswith("sbst"):
            reply = self.ours(sampler.removeprefix("sbst-"), reads=reads, sweeps=sweeps)
            return Reads(reply["energies"], reply["seconds"])
        # OpenJij takes no seed here: with one, all of its reads are the same.
        peer, settings = {
            "openjij-sa": (openjij.SASampler, {"num_sweeps": sweeps}),
            "openjij-sqa": (openjij.SQASampler, {"num_sweeps": sweeps, "trotter": TROTTER_SLICES}),
            "dwave-sa": (SimulatedAnnealingSampler, {"num_sweeps": sweeps, "seed": 0}),
            "dwave-tabu": (TabuSampler, {"timeout": sweeps, "seed": 0}),
        }[sampler]
        found, seconds = timed(lambda: peer().sample(self.bqm, num_reads=reads, **settings))
        return Reads(list(self.bqm.energies(found)), seconds)

    def hits(self, reads: Reads) -> int:
        return sum(energy <= self.best for energy in reads.energies)


def published(name: str) -> Instance:
    folder = Path(os.environ["SBST_DATA"]) / "qubo"
    table = csv.DictReader((folder / "best_known.csv").read_text().splitlines())
    row = next(row for row in table if f"/{name}." in row["file"])
    text = gzip.decompress((folder / row["file"]).read_bytes()).decode()
    _, *terms = (line.split() for line in text.splitlines() if line.strip() and line[0] != "c")
    if row["sense"] == "max_cut":
        couplings = {(int(u) - 1, int(v) - 1): float(w) / 2 for u, v, w in terms}
        bqm = dimod.BQM({}, couplings, -sum(couplings.values()), "SPIN")
    else:
        bqm = dimod.BQM.from_qubo({(int(i), int(j)): -float(w) for i, j, w in terms})
    return Instance(name, bqm, -float(row["best_known"]))


def rates() -> Iterator[list[str]]:
    yield ["Instance, sampler, sweeps", "sbst", "Peers"]
    for name, kind, sweeps, reads in [
        ("G1", "sa", 1_000, 100),
        ("G22", "sa", 10_000, 15),
        ("G1", "sqa", 1_000, 10),
        ("G22", "sqa", 1_000, 3),
    ]:
        instance = published(name)
        attempts = len(instance.bqm) * sweeps * (TROTTER_SLICES if kind == "sqa" else 1)
        peers = ["openjij-sa", "dwave-sa"] if kind == "sa" else ["openjij-sqa"]
        runs = {peer: instance.sample(peer, reads, sweeps) for peer in peers}
        runs["sbst"] = instance.sample(f"sbst-{kind}", 32 * reads // 5, sweeps)
        rate = {key: attempts * len(run.energies) / run.seconds for key, run in runs.items()}
        cell = {
            key: f"{rate[key] / 1e6:,.0f} ({instance.hits(run)}/{len(run.energies)}, "
            f"{-mean(run.energies):,.0f})"
            for key, run in runs.items()
        }
        others = (f"{peer} {cell[peer]}: **{rate['sbst'] / rate[peer]:.0f}x**" for peer in peers)
        yield [f"{name}, {kind}, {sweeps:,}", cell["sbst"], "<br>".join(others)]


def solutions() -> Iterator[list[str]]:
    yield ["Instance", "sbst, slowest of 100 seeds but one", "Peers"]
    for name, peers in {
        "G1": [("openjij-sa", 200, 1_000), ("dwave-sa", 100, 1_000)],
        "bqp1000_1": [("dwave-tabu", 50, 50), ("dwave-tabu", 10, 500), ("openjij-sa", 100, 1_000)],
        "G22": [("openjij-sa", 400, 10_000)],
    }.items():
        instance = published(name)
        runs = [instance.ours("auto", seed, target=instance.best) for seed in range(100)]
        times = (
            run["seconds"] if run["energies"][0] <= instance.best else math.inf for run in runs
        )
        ours = sorted(times)[round(CONFIDENCE * len(runs)) - 1]
        cells = []
        for peer, reads, sweeps in peers:
            run = instance.sample(peer, reads, sweeps)
            # Without a hit, the time for one hit is a lower bound.
            misses = 1 - max(hits := instance.hits(run), 1) / reads
            repeats = max(1, math.log(1 - CONFIDENCE, misses)) if misses else 1
            seconds, over = run.seconds / reads * repeats, "" if hits else "over "
            cells.append(
                f"{peer} at {sweeps:,}: {over}{seconds:.3g} s ({hits}/{reads}): "
                f"**{seconds / ours:.0f}x**"
            )
        yield [name, f"{ours:.3g} s", "<br>".join(cells)]


def limited() -> Iterator[list[str]]:
    yield ["Instance", "Best known", "sbst in 30 s", "OpenJij in about 30 s"]
    for name, reads, sweeps in [("G14", 20, 100_000), ("G55", 4, 100_000)]:
        instance = published(name)
        ours, peer = instance.ours("auto", seconds=30), instance.sample("openjij-sa", reads, sweeps)
        theirs = f"{-min(peer.energies):,.0f} ({peer.seconds:.0f} s)"
        yield [name, f"{-instance.best:,.0f}", f"{-ours['energies'][0]:,.0f}", theirs]


def generated() -> Iterator[list[str]]:
    peers = [("openjij-sa", 20, 5_000), ("dwave-sa", 20, 5_000), ("dwave-tabu", 2, 1_000)]
    yield ["Model", "Best peer", "Its energy", "sbst reaches that in", "sbst's default energy"]
    for name, bqm in anneal_models.generate():
        instance = Instance(name, bqm)
        runs = {peer: instance.sample(peer, reads, sweeps) for peer, reads, sweeps in peers}
        peer = min(runs, key=lambda peer: (round(min(runs[peer].energies), 6), runs[peer].seconds))
        energy, seconds = min(runs[peer].energies), runs[peer].seconds
        target = energy + 1e-6
        ours = [instance.ours("auto", seed, target=target, seconds=10) for seed in range(5)]
        reached = all(run["energies"][0] <= target for run in ours)
        time, default = mean(run["seconds"] for run in ours), instance.ours("auto")
        yield [
            name,
            f"{peer}, {seconds:.1f} s",
            f"{energy:,.2f}",
            f"{1000 * time:,.1f} ms" if reached else "not always",
            f"{default['energies'][0]:,.2f} ({default['seconds']:.2f} s)",
        ]


def threads() -> Iterator[list[str]]:
    yield ["Sampler on G22", "Wall-clock seconds on one thread", "On two", "Speed-up"]
    instance = published("G22")
    for sampler, reads in [("sa", 1_024), ("sqa", 256), ("auto", 32)]:
        runs = [
            [instance.ours(sampler, 0, n, reads=reads)["wall"] for n in (1, 2)] for _ in range(3)
        ]
        one, two = map(min, zip(*runs, strict=True))
        yield [sampler, f"{one:.2f}", f"{two:.2f}", f"{one / two:.2f}"]


if __name__ == "__main__":
    for table in [rates, solutions, limited, generated, threads]:
        if table.__name__ in sys.argv[1:] or not sys.argv[1:]:
            rows = table()
            print_table(next(rows), rows)
