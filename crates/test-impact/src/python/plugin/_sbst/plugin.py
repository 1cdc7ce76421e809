"""pytest's hooks: list the tests, wait for sbst's plan, and say which work is open."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Generator
from pathlib import Path
from time import monotonic, sleep
from typing import Any

import pytest

from . import branches, environment, hooks, inputs, project
from .children import Children
from .places import Places, fixture_work
from .tracer import TRACER

SCRATCH = Path(project.SCRATCH)
# A kill loses the results since the last write, and those tests stay due.
SECONDS_BETWEEN_WRITES = 0.25
BETWEEN_PHASES = ("pytest_runtest_", "pytest_report", "pytest_exception", "pytest_warning")


class Recorder:
    def __init__(self) -> None:
        self.process = os.getpid()
        self.is_broken = False
        self.children: Children | None = None
        self.reports: list[Any] = []
        self.places = Places()
        self.has_own_hooks = True
        self.last_write = monotonic()
        TRACER.read_keepers()
        # What was loaded before this plugin, such as another plugin, can affect any test.
        for module in list(sys.modules.values()):
            path = getattr(module, "__dict__", {}).get("__file__")
            if isinstance(path, str) and not path.startswith(project.INSTALLED):
                self.note_file("file", path)
        self.hook = hooks.start()
        inputs.watch(self.hook)
        self.spare_the_rewriter()

    def spare_the_rewriter(self) -> None:
        """Rewriting assertions makes more calls than most suites do."""
        rewriter: Any = sys.modules.get("_pytest.assertion.rewrite")
        rewrite = getattr(rewriter, "rewrite_asserts", None)
        if rewrite is None:
            return

        def rewrite_unwatched(*arguments: Any, **options: Any) -> Any:
            self.hook.pause()
            try:
                return rewrite(*arguments, **options)
            finally:
                self.hook.resume()

        rewriter.rewrite_asserts = rewrite_unwatched

    def note_file(self, kind: str, path: Path | str) -> None:
        name = project.name_of(str(path))
        if name is not None:
            TRACER.note(kind, name)

    def note_children(self) -> None:
        if self.children:
            self.children.note()

    def pytest_sessionstart(self, session: pytest.Session) -> None:
        if session.config.inipath:
            self.note_file("settings", session.config.inipath)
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
    def pytest_collection_modifyitems(
        self, config: pytest.Config, items: list[pytest.Item]
    ) -> Generator[None]:
        yield
        if not self.hook.has_watched():
            TRACER.note("blind")
        TRACER.write()
        tests = [{"name": name, "group": name.partition("::")[0]} for name in by_name(items)]
        listing = {
            "tests": tests,
            "environment": environment.describe(),
            "is_broken": self.is_broken,
        }
        draft = SCRATCH / f"listing-{self.process}.draft"
        draft.write_text(json.dumps(listing, ensure_ascii=False), "utf-8", errors="replace")
        draft.replace(SCRATCH / "listing.json")

        while not (SCRATCH / "plan.json").exists():
            sleep(0.002)
        self.has_own_hooks = has_own_hooks(config)
        others = by_name(items)
        plan = json.loads((SCRATCH / "plan.json").read_bytes())
        items[:] = [item for name in plan for item in others.pop(name, [])]
        config.hook.pytest_deselected(items=[item for same in others.values() for item in same])

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None]:
        yield
        # A part of the suite cannot reach the coverage that is asked of the whole.
        options = getattr(session.config.pluginmanager.get_plugin("_cov"), "options", None)
        if options and (SCRATCH / "partial").exists():
            options.cov_fail_under = None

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
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, Any, None]:
        work = TRACER.log.number("test", item.nodeid)
        TRACER.open(TRACER.works, work)
        # pytest lets go of this before the test is over.
        fixtures = getattr(getattr(item, "_request", None), "_fixture_defs", {})
        self.reports = []
        inputs.forget_sources()
        if project.SETTINGS["branches"]:
            branches.start()
        outcome = yield
        if project.SETTINGS["branches"]:
            branches.finish()
        has_watched = self.hook.has_watched()
        self.hook.pause()
        TRACER.facts.update(self.places.facts(item, fixtures))
        self.note_children()
        if not has_watched:
            TRACER.note("blind")
        TRACER.close(TRACER.works, work)
        TRACER.log.results += result(item, self.reports, was_cut_short=outcome.excinfo is not None)
        if monotonic() > self.last_write + SECONDS_BETWEEN_WRITES:
            TRACER.write()
            self.last_write = monotonic()
        self.hook.resume()

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_call(self) -> Generator[None]:
        """Between the phases of a test, only the project's own hooks could run its code."""
        self.hook.resume()
        yield
        if not self.has_own_hooks:
            self.hook.pause()

    pytest_runtest_setup = pytest_runtest_teardown = pytest_runtest_call

    def pytest_runtest_logreport(self, report: Any) -> None:
        if self.children:
            self.reports.append(report)

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self) -> None:
        TRACER.write()
        self.hook.stop()


def by_name(items: list[pytest.Item]) -> dict[str, list[pytest.Item]]:
    named: dict[str, list[pytest.Item]] = {}
    for item in items:
        named.setdefault(item.nodeid.encode(errors="replace").decode(), []).append(item)
    return named


def has_own_hooks(config: pytest.Config) -> bool:
    """Whether the project has a hook that may run between the phases of a test."""
    for name, hook in vars(config.hook).items():
        for own in hook.get_hookimpls() if name.startswith(BETWEEN_PHASES) else ():
            path = getattr(own.function, "__globals__", {}).get("__file__")
            if path is None or not project.is_installed(path):
                return True
    return False


def result(
    item: pytest.Item, reports: list[Any], was_cut_short: bool
) -> list[tuple[str, str, float]]:
    if any(report.failed for report in reports):
        status = "failed"
    elif was_cut_short or not any(report.when == "call" or report.skipped for report in reports):
        # It was interrupted, or only set up as under --setup-only.
        return []
    elif any(report.skipped or hasattr(report, "wasxfail") for report in reports):
        status = "skipped"
    else:
        status = "passed"
    return [(item.nodeid, status, sum(report.duration for report in reports))]


# It starts now and not in a hook, since pytest loads conftest.py before it calls most hooks.
RECORDER = Recorder()
(SCRATCH / "started").touch()


def pytest_configure(config: pytest.Config) -> None:
    config.pluginmanager.register(RECORDER, "sbst")
