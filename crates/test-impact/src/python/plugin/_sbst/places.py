"""What a test depends on through where it stands, even if it is skipped or inherits its code."""

from __future__ import annotations

import inspect
from os.path import realpath
from typing import Any

import pytest

from . import project
from .tracer import TRACER


class Places:
    def __init__(self) -> None:
        self.names: dict[object, str | None] = {}
        self.parents: dict[object, list[int]] = {}

    def facts(self, item: pytest.Item, fixtures: dict[str, Any]) -> list[int]:
        if item.parent not in self.parents:
            self.parents[item.parent] = self.of_parents(item)
        names = tuple(sorted({*getattr(item, "fixturenames", ()), *fixtures}))
        shared = [fixture_work(own) for own in fixtures.values() if own.scope != "function"]
        own = [TRACER.log.number("fixtures", names), self.of_code(item)]
        return self.parents[item.parent] + shared + own

    def of_parents(self, item: pytest.Item) -> list[int]:
        parents = item.listchain()[:-1]
        classes = [node.name for node in parents if isinstance(node, pytest.Class)]
        nested = tuple(".".join(classes[: depth + 1]) for depth in range(len(classes)))
        collecting = [TRACER.log.number("set_up", node.nodeid) for node in parents]
        return [TRACER.log.number("place", self.name_of(item.path) or "", nested), *collecting]

    def of_code(self, item: pytest.Item) -> int:
        function = inspect.unwrap(item.function) if isinstance(item, pytest.Function) else None
        code = getattr(function, "__code__", None)
        path = self.name_of(getattr(function, "__globals__", {}).get("__file__"))
        if code and path:
            return TRACER.log.number("code", path, code.co_firstlineno)
        # It is no function, as a doctest is not, so all of its file counts.
        path = self.name_of(item.path)
        return TRACER.log.number("file", path) if path else TRACER.log.number("blind")

    def name_of(self, path: Any) -> str | None:
        if path and path not in self.names:
            self.names[path] = project.name_of(realpath(path))
        return self.names.get(path)


def fixture_work(fixture: Any) -> int:
    place = getattr(fixture, "baseid", "")
    return TRACER.log.number("set_up", f"{place} fixture {fixture.argname}")
