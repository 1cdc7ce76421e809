"""What the tracer needs to know of each code object."""

from __future__ import annotations

import importlib
import os
from os.path import basename, realpath
from types import FrameType

from . import project
from .log import NOTHING, Log

# Code with this flag is a function, and not a module or the body of a class.
OPTIMIZED = 1
CONSTRUCTORS = ("__init__", "__post_init__")
# The standard library mostly copies docstrings. These modules use them.
DOCSTRING_READERS = ("inspect", "pydoc", "cmd")
# These functions of os.path and pathlib raise no audit event.
PRESENCE_CHECKS = ("exists", "is_dir", "is_file", "isdir", "isfile", "lexists")
PARTS_OF_SIGNATURES = ("__annotate__", "<generic parameters")
GET_VARIABLE = type(os.environ).__getitem__.__code__
IMPORT_MODULE = importlib.import_module.__code__

paths: dict[str, str | None] = {}


def path_of(frame: FrameType) -> str | None:
    """The record's name for the file of a frame's code, if it is the project's."""
    name = frame.f_code.co_filename
    # Cached bytecode keeps the path that the project had before it was moved.
    loaded = frame.f_globals.get("__file__")
    if name != loaded and isinstance(loaded, str) and basename(loaded) == basename(name):
        name = loaded
    if name not in paths:
        may_be_own = name.endswith(".py") and not name.startswith(project.INSTALLED)
        is_file = may_be_own and project.is_file(name)
        paths[name] = project.name_of(realpath(name)) if is_file else None
    return paths[name]


def module_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))


def is_standard(name: str) -> bool:
    """Whether the file of this name is part of the standard library."""
    return name.startswith(("<frozen", project.STANDARD_LIBRARY)) and "site-packages" not in name


class Code:
    """It keeps the code object alive, so that no other gets its id."""

    def __init__(
        self, frame: FrameType, log: Log, keepers: dict[tuple[str, int], set[str]]
    ) -> None:
        self.code = code = frame.f_code
        self.path = path = path_of(frame)
        name, module = code.co_filename, module_of(frame)
        file = frame.f_globals.get("__file__")
        is_from_file = file == name or name.startswith("<frozen")
        self.file = file if is_from_file and isinstance(file, str) else None

        self.fact = NOTHING
        if code.co_name.startswith(PARTS_OF_SIGNATURES):
            # It shares its line with its function, which has not been entered.
            self.file = None
        elif path is not None and code.co_flags & OPTIMIZED:
            self.fact = log.number("code", path, code.co_firstlineno)
        elif (
            path is None
            and code.co_names
            and not (name.startswith("<frozen") or project.is_installed(name))
        ):
            # It was made from a string, as by `exec`, a template engine or a doctest.
            self.fact = log.number("names", code.co_names)

        self.keeps = keepers.get((path or "", code.co_firstlineno), set())
        self.is_loader = path is not None and not code.co_flags & OPTIMIZED
        is_made_for_project = not (is_from_file or project.is_installed(str(file)))
        self.is_constructor = code.co_name in CONSTRUCTORS and bool(path or is_made_for_project)
        self.reads_docstrings = ("__doc__" in code.co_names or "__doc__" in code.co_consts) and (
            module in DOCSTRING_READERS or not (is_standard(name) or module.startswith("_pytest"))
        )
        self.checks_presence = code.co_name in PRESENCE_CHECKS and is_standard(name)
        # Whether it is enough to note that it was entered.
        self.is_plain = not (
            self.keeps
            or self.is_loader
            or self.is_constructor
            or self.reads_docstrings
            or self.checks_presence
            or code is GET_VARIABLE
            or code is IMPORT_MODULE
        )


class Shortcuts:
    """For each file and line, the fact that a call there stands for. The hooks need no more.

    They go by lines since `id` and `f_code` raise audit events, which would take more time than all
    the rest.
    """

    def __init__(self, facts: dict[object, dict[int, int]]) -> None:
        self.facts = facts
        self.own: dict[object, dict[int, int]] = {}
        self.temporary: list[tuple[dict[int, int], int]] = []
        self.are_own_off = False

    def add(self, code: Code, line: int, fact: int, *, is_temporary: bool = False) -> None:
        # A module starts at line 1 too, and code from a string would share its module's lines.
        if code.file is None or line <= 1 or (code.path and self.are_own_off):
            return
        lines = self.facts.setdefault(code.file, {})
        lines[line] = fact
        if code.path:
            self.own[code.file] = lines
        if is_temporary:
            self.temporary.append((lines, line))

    def drop_temporary(self) -> None:
        while self.temporary:
            lines, line = self.temporary.pop()
            lines.pop(line, None)

    def turn_own_off(self, are_off: bool) -> None:
        """While they are off, each call in the project goes to the tracer."""
        if are_off and not self.are_own_off:
            for file in self.own:
                self.facts.pop(file, None)
        elif self.are_own_off and not are_off:
            self.facts.update(self.own)
        self.are_own_off = are_off
