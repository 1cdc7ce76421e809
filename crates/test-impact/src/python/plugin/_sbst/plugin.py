"""pytest's hooks: list the tests, wait for sbst's plan, and say which work is open."""

from __future__ import annotations

import inspect
import json
import os
import sys
import time
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

from . import branches, environment, hooks, inputs, project
from .children import Children
from .tracer import TRACER

SCRATCH = Path(project.SCRATCH)
Config, Item = pytest.Config, pytest.Item


class Recorder:
    def __init__(self) -> None:
        self.process = os.getpid()
        self.is_broken = False
        self.children: Children | None = None
        self.reports: list[Any] = []
        TRACER.read_keepers()
        # What was loaded before this plugin, such as another plugin, can affect any test.
        for module in list(sys.modules.values()):
            path = getattr(module, "__dict__", {}).get("__file__")
            if isinstance(path, str) and not path.startswith(project.INSTALLED):
                self.note_file(path)
        self.hook = hooks.start()
        inputs.watch(self.hook)
        # Rewriting assertions makes more calls than most suites do.
        rewriter: Any = sys.modules.get("_pytest.assertion.rewrite")
        if hasattr(rewriter, "rewrite_asserts"):
            rewriter.rewrite_asserts = self.hook.unwatched(rewriter.rewrite_asserts)

    def note_file(self, path: Path | str) -> None:
        name = project.name_of(str(path))
        if name is not None:
            TRACER.note("file", name)

    def note_children(self) -> None:
        for child in self.children.since_last_time() if self.children else ():
            TRACER.note("process", child)

    def pytest_sessionstart(self, session: pytest.Session) -> None:
        if session.config.inipath:
            self.note_file(session.config.inipath)
        # xdist's workers are no children of tests. Each loads this plugin itself.
        if not session.config.pluginmanager.has_plugin("dsession"):
            self.children = Children()

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Generator[None, Any, None]:
        work = TRACER.log.number("set_up", collector.nodeid)
        TRACER.open(TRACER.background, work)
        report = (yield).get_result()
        TRACER.close(TRACER.background, work)
        self.is_broken |= report.failed

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(self, config: Config, items: list[Item]) -> Generator[None]:
        yield
        if not self.hook.has_watched():
            TRACER.note("blind")
        TRACER.write()
        tests = [{"name": name, "group": name.partition("::")[0]} for name in by_name(items)]
        listing = {"tests": tests, "environment": environment.describe(), "is_broken": self.is_broken}
        draft = SCRATCH / f"listing-{self.process}.draft"
        draft.write_text(json.dumps(listing, ensure_ascii=False), "utf-8", errors="replace")
        draft.replace(SCRATCH / "listing.json")

        while not (SCRATCH / "plan.json").exists():
            time.sleep(0.002)
        others = by_name(items)
        plan = json.loads((SCRATCH / "plan.json").read_bytes())
        items[:] = [item for name in plan for item in others.pop(name, [])]
        config.hook.pytest_deselected(items=[item for same in others.values() for item in same])

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Generator[None]:
        if fixturedef.scope == "function":
            yield
            return
        work = fixture_work(fixturedef)
        TRACER.open(TRACER.works, work)
        TRACER.shared_fixtures += 1
        yield
        self.note_children()
        TRACER.shared_fixtures -= 1
        TRACER.close(TRACER.works, work)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: Item) -> Generator[None, Any, None]:
        work = TRACER.log.number("test", item.nodeid)
        TRACER.open(TRACER.works, work)
        # pytest lets go of this before the test is over.
        fixtures = getattr(getattr(item, "_request", None), "_fixture_defs", {})
        self.reports = []
        if project.SETTINGS["branches"]:
            branches.start()
        outcome = yield
        if project.SETTINGS["branches"]:
            branches.finish()
        self.note_place(item)
        TRACER.note("fixtures", tuple(sorted({*getattr(item, "fixturenames", ()), *fixtures})))
        for fixture in fixtures.values():
            if fixture.scope != "function":
                TRACER.add(fixture_work(fixture))
        self.note_children()
        if not self.hook.has_watched():
            TRACER.note("blind")
        TRACER.close(TRACER.works, work)
        TRACER.write(result(item, self.reports, was_cut_short=outcome.excinfo is not None))

    def note_place(self, item: Item) -> None:
        """What a test depends on even if it is skipped, or inherits its code."""
        path = project.name_of(os.path.realpath(item.path))
        classes = [node.name for node in item.listchain() if isinstance(node, pytest.Class)]
        nested = tuple(".".join(classes[: depth + 1]) for depth in range(len(classes)))
        TRACER.note("place", path or "", nested)
        for node in item.listchain()[:-1]:
            TRACER.note("set_up", node.nodeid)
        function = inspect.unwrap(item.function) if isinstance(item, pytest.Function) else None
        code = getattr(function, "__code__", None)
        home = getattr(function, "__globals__", {}).get("__file__")
        home = project.name_of(os.path.realpath(home)) if code and home else None
        if code and home:
            TRACER.note("code", home, code.co_firstlineno)
        else:
            self.note_file(item.path)

    def pytest_runtest_logreport(self, report: Any) -> None:
        if self.children:
            self.reports.append(report)

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self) -> None:
        TRACER.write()
        self.hook.stop()


def by_name(items: list[Item]) -> dict[str, list[Item]]:
    named: dict[str, list[Item]] = {}
    for item in items:
        named.setdefault(item.nodeid.encode(errors="replace").decode(), []).append(item)
    return named


def fixture_work(fixture: Any) -> int:
    return TRACER.log.number("set_up", f"{getattr(fixture, 'baseid', '')} fixture {fixture.argname}")


def result(item: Item, reports: list[Any], was_cut_short: bool) -> tuple[str, str, float] | None:
    if any(report.failed for report in reports):
        status = "failed"
    elif was_cut_short or not any(report.when == "call" or report.skipped for report in reports):
        # It was interrupted, or only set up as under --setup-only.
        return None
    elif any(report.skipped or hasattr(report, "wasxfail") for report in reports):
        status = "skipped"
    else:
        status = "passed"
    return item.nodeid, status, sum(report.duration for report in reports)


# It starts now and not in a hook, since pytest loads conftest.py before it calls most hooks.
RECORDER = Recorder()
(SCRATCH / "started").touch()


def pytest_configure(config: Config) -> None:
    config.pluginmanager.register(RECORDER, "sbst")
