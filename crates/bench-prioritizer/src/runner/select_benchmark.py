"""A pytest plugin that lists the benchmarks, or keeps exactly one of them."""

import os
from pathlib import Path
from typing import Any


def pytest_collection_modifyitems(items: list[Any]) -> None:
    chosen = os.environ.get("SBST_BENCHMARK")
    if chosen is not None:
        items[:] = [item for item in items if item.nodeid == chosen]


def pytest_collection_finish(session: Any) -> None:
    listing = os.environ.get("SBST_LISTING")
    if listing is not None:
        names = [
            item.nodeid
            for item in session.items
            if "benchmark" in getattr(item, "fixturenames", ())
        ]
        Path(listing).write_text("\n".join(names), encoding="utf-8")


def pytest_terminal_summary(terminalreporter: Any) -> None:
    """Tells a skip from a benchmark that measures nothing."""
    chosen = os.environ.get("SBST_BENCHMARK")
    skipped = terminalreporter.stats.get("skipped", [])
    if any(report.nodeid == chosen for report in skipped):
        terminalreporter.write_line("sbst: the benchmark was skipped")
