"""What the tracer needs to know of each code object, and which of them it has seen."""

from __future__ import annotations

import os
from os.path import basename, isfile, realpath
from types import CodeType, FrameType

from . import project
from .log import Log

# Code with this flag is a function, and not a module or the body of a class.
OPTIMIZED = 1
CONSTRUCTORS = ("__init__", "__post_init__")
# The standard library mostly copies docstrings. These modules use them.
DOCSTRING_READERS = ("inspect", "pydoc", "cmd")
GET_VARIABLE = type(os.environ).__getitem__.__code__

paths: dict[str, str | None] = {}


def path_of(frame: FrameType) -> str | None:
    """The record's name for the file of a frame's code, if it is the project's."""
    name = frame.f_code.co_filename
    # Cached bytecode keeps the path that the project had before it was moved.
    loaded = frame.f_globals.get("__file__")
    if name != loaded and isinstance(loaded, str) and basename(loaded) == basename(name):
        name = loaded
    if name not in paths:
        is_file = name.endswith(".py") and isfile(name)
        paths[name] = project.name_of(realpath(name)) if is_file else None
    return paths[name]


def module_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))


def is_standard(name: str) -> bool:
    """Whether the file of this name is part of the standard library."""
    return name.startswith(("<frozen", project.STANDARD_LIBRARY)) and "site-packages" not in name


class Code:
    """It keeps the code object alive, so that no other gets its id."""

    def __init__(self, frame: FrameType, log: Log, keepers: dict[tuple[str, int], str]) -> None:
        self.code = code = frame.f_code
        self.id = id(code)
        self.path = path = path_of(frame)
        name, module = code.co_filename, module_of(frame)
        file = frame.f_globals.get("__file__")
        is_from_file = file == name or name.startswith("<frozen")
        self.file = file if is_from_file and isinstance(file, str) else None

        self.fact = None
        if path is not None:
            self.fact = log.number("code", path, code.co_firstlineno)
        elif code.co_names and not (name.startswith("<frozen") or project.is_installed(name)):
            # It was made from a string, as by `exec`, a template engine or a doctest.
            self.fact = log.number("names", code.co_names)

        self.keeps = keepers.get((path or "", code.co_firstlineno))
        self.is_loader = path is not None and not code.co_flags & OPTIMIZED
        is_made_for_project = name == "<string>" and not project.is_installed(str(file))
        self.is_constructor = code.co_name in CONSTRUCTORS and bool(path or is_made_for_project)
        self.reads_docstrings = ("__doc__" in code.co_names or "__doc__" in code.co_consts) and (
            module in DOCSTRING_READERS or not (is_standard(name) or module.startswith("_pytest"))
        )
        # Whether it is enough to note that it was entered.
        self.is_plain = not (
            self.keeps
            or self.is_loader
            or self.is_constructor
            or self.reads_docstrings
            or code is GET_VARIABLE
        )


class Seen:
    """The code that all open work already knows of.

    The hooks look a call up by its file and line, since `id` and `f_code` raise audit events,
    which would take more time than all the rest.
    """

    def __init__(self) -> None:
        self.ids: set[int] = set()
        self.lines: dict[object, set[int]] = {}
        self.own_lines: list[set[int]] = []

    def add(self, code: Code, line: int) -> None:
        # A module starts at line 1 too, and code from a string would share its module's lines.
        if code.file is None or line <= 1:
            self.ids.add(code.id)
            return
        lines = self.lines.get(code.file)
        if lines is None:
            lines = self.lines[code.file] = set()
        if not lines and code.fact is not None:
            self.own_lines.append(lines)
        lines.add(line)

    def forget(self) -> None:
        """Code outside the project is of no interest to any work, and stays."""
        self.ids.clear()
        while self.own_lines:
            self.own_lines.pop().clear()
