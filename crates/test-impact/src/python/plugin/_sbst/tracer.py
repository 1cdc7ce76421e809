"""Notes which of the project's functions are entered, and for which work.

A function counts for all work that is open when it is entered: the test, a fixture that several
tests share, each keeper that is running, and the statement of a module that is being loaded. A
keeper is a function that leaves results behind; `keepers.rs` finds them.

This runs on every call, so the usual case is one look into `seen`. That has the code which all open
work already knows of, and is emptied whenever new work opens.
"""

from __future__ import annotations

import gc
import json
import os
import sys
import weakref
from os.path import basename, realpath
from types import CodeType, FrameType, FunctionType, MethodType, ModuleType
from typing import Any

from . import project
from .log import Log

# Code with this flag is a function, and not a module or the body of a class.
OPTIMIZED = 1
CONSTRUCTORS = ("__init__", "__post_init__")
# The standard library mostly copies docstrings. These modules use them.
DOCSTRING_READERS = ("inspect", "pydoc", "cmd")
GET_VARIABLE = type(os.environ).__getitem__.__code__


class Code:
    """What is known of one code object. It keeps that alive, so its id stays its own."""

    __slots__ = ("code", "path", "facts", "keeps", "is_loader", "reads_docstrings", "is_plain")

    def __init__(self, code: CodeType) -> None:
        self.code = code
        self.path: str | None = None
        self.facts: list[int] = []
        self.keeps: str | None = None
        self.is_loader = self.reads_docstrings = False
        self.is_plain = True


class Tracer:
    def __init__(self) -> None:
        self.seen: set[int] = set()
        self.codes: dict[int, Code] = {}
        self.paths: dict[str, str | None] = {}
        self.keepers: dict[tuple[str, int], str] = {}
        self.log = Log()
        self.is_child = False
        # Tests and shared fixtures; what is open when none of them is; keepers; loading modules.
        self.works: list[int] = []
        self.background = [self.log.number("session")]
        self.keeping: list[tuple[FrameType, int]] = []
        self.loading: list[tuple[FrameType, str]] = []
        self.shared_fixtures = 0
        # Objects that were made in work that outlasts a test, and those of them that outlived it.
        self.made: list[weakref.ref[Any]] = []
        self.shared_objects: set[int] = set()
        self.shared_types: set[type] = set()

    def read_keepers(self) -> None:
        with open(os.path.join(project.SCRATCH, "keepers.json"), encoding="utf-8") as file:
            self.keepers = {(path, line): keeps for path, (line, keeps) in json.load(file)}

    def become_child(self) -> None:
        """From now on all work is this process's, and is written at once, as it may be killed."""
        self.log, self.is_child, self.keepers = Log(), True, {}
        self.works = [self.log.number("process", os.getpid())]
        self.keeping, self.loading = [], []
        self.codes.clear()
        self.seen.clear()

    def open(self, works: list[int], work: int) -> None:
        works.append(work)
        self.seen.clear()

    def close(self, works: list[int], work: int) -> None:
        if work in works:
            works.remove(work)
        self.seen.clear()

    def note(self, *fact: Any) -> None:
        self.add(self.log.number(*fact))

    def add(self, fact: int) -> None:
        works = self.works + [work for _, work in self.keeping]
        if self.loading:
            frame, path = self.loading[-1]
            works.append(self.log.number("statement", path, frame.f_lineno or 0))
        elif not self.works:
            works += self.background[-1:]
        self.log.add(works, fact)
        if self.is_child:
            self.log.write()

    def enter(self, frame: FrameType, code: CodeType) -> bool:
        """Notes a call that is not in `seen`. True if `leave` must hear when it returns."""
        key = id(code)
        known = self.codes.get(key)
        if known is None:
            known = self.codes[key] = self.describe(frame, code)
        if known.is_loader and self.start_loading(frame, known):
            return True
        is_keeping = known.keeps is not None and self.start_keeping(frame, known)
        for fact in known.facts:
            self.add(fact)
        if not known.is_plain:
            self.look_at_arguments(frame, known)
        elif not (known.facts and self.loading) and known.keeps is None:
            # While a module loads, each call may be for another statement.
            self.seen.add(key)
        return is_keeping

    def leave(self, frame: FrameType) -> None:
        if self.keeping:
            self.keeping = [own for own in self.keeping if own[0] is not frame]
        if self.loading:
            self.loading = [own for own in self.loading if own[0] is not frame]
        if self.made or self.loading:
            self.seen.clear()

    def path_of(self, frame: FrameType) -> str | None:
        """The record's name for the file of a frame's code, if it is the project's."""
        name = frame.f_code.co_filename
        # Cached bytecode keeps the path that the project had before it was moved.
        loaded = frame.f_globals.get("__file__")
        if isinstance(loaded, str) and basename(loaded) == basename(name):
            name = loaded
        if name not in self.paths:
            is_file = name.endswith(".py") and os.path.isfile(name)
            self.paths[name] = project.name_of(realpath(name)) if is_file else None
        return self.paths[name]

    def describe(self, frame: FrameType, code: CodeType) -> Code:
        known, number = Code(code), self.log.number
        known.path = path = self.path_of(frame)
        name = code.co_filename
        if path is not None:
            known.is_loader = not code.co_flags & OPTIMIZED
            known.keeps = self.keepers.get((path, code.co_firstlineno))
            known.facts = [number("code", path, code.co_firstlineno)]
        elif not name.startswith(("<frozen", *project.INSTALLED)) and "site-packages" not in name:
            # It was made from a string, as by `exec`, a template engine or a doctest.
            known.facts = [number("names", code.co_names)] if code.co_names else []
        module = str(frame.f_globals.get("__name__"))
        if "__doc__" in code.co_names or "__doc__" in code.co_consts[1:]:
            is_standard = name.startswith(("<frozen", project.STANDARD_LIBRARY))
            is_standard = is_standard and "site-packages" not in name
            known.reads_docstrings = module in DOCSTRING_READERS or not (
                is_standard or module.startswith("_pytest")
            )
        is_constructor = code.co_name in CONSTRUCTORS and (path is not None or name == "<string>")
        known.is_plain = not (known.reads_docstrings or is_constructor or code is GET_VARIABLE)
        return known

    def start_loading(self, frame: FrameType, known: Code) -> bool:
        path = known.path
        assert path is not None
        if known.code.co_name == "<module>":
            works = self.works + [work for _, work in self.keeping]
            facts = [self.log.number("load", path)]
            if frame.f_globals.get("__name__") == "__main__":
                facts.append(self.log.number("script", path))
            for fact in facts:
                self.log.add(works, fact)
            if self.is_child:
                self.log.write()
                return False
        elif not self.loading or self.loading[-1][0] is not frame.f_back:
            # This class stands in a function, and is part of that.
            return False
        self.loading.append((frame, path))
        self.seen.clear()
        return True

    def start_keeping(self, frame: FrameType, known: Code) -> bool:
        if known.keeps == "in_shared_objects":
            self.find_survivors()
            objects = [own for own in arguments(frame) if type(own) in self.shared_types]
            if not objects and not self.loading:
                self.seen.add(id(known.code))
            if not any(id(own) in self.shared_objects for own in objects):
                return False
        work = self.log.number("keeper", known.path, known.code.co_firstlineno)
        if self.loading:
            # A statement that changes may give the keeper something else to keep.
            frame_of_module, path = self.loading[-1]
            line = frame_of_module.f_lineno or 0
            self.log.add([self.log.number("statement", path, line)], work)
        self.keeping.append((frame, work))
        self.seen.clear()
        return True

    def is_lasting(self) -> bool:
        return bool(self.keeping or self.loading or self.shared_fixtures or not self.works)

    def find_survivors(self) -> None:
        if not self.made or self.is_lasting():
            return
        made, self.made = self.made, []
        if gc.isenabled() and any(reference() is not None for reference in made):
            gc.collect(1)
        for reference in made:
            self.share(reference())

    def share(self, survivor: object) -> None:
        if survivor is not None:
            self.shared_objects.add(id(survivor))
            self.shared_types.add(type(survivor))

    def look_at_arguments(self, frame: FrameType, known: Code) -> None:
        if known.code is GET_VARIABLE:
            self.note_variable(frame)
        elif known.reads_docstrings:
            for argument in arguments(frame):
                for name in docstring_owners(argument):
                    self.note("docstring", name)
        if known.code.co_name not in CONSTRUCTORS or self.is_child:
            return
        if self.is_lasting():
            for new in arguments(frame)[:1]:
                try:
                    self.made.append(weakref.ref(new))
                except TypeError:
                    self.share(new)
        elif not known.reads_docstrings and known.keeps is None:
            self.seen.add(id(known.code))

    def note_variable(self, frame: FrameType) -> None:
        caller = frame.f_back
        while caller and caller.f_code.co_name in ("get", "getenv", "__contains__"):
            if self.path_of(caller):
                break
            caller = caller.f_back
        name = frame.f_locals.get("key")
        if caller and isinstance(name, str) and self.path_of(caller):
            self.note("variable", name)


def arguments(frame: FrameType) -> list[Any]:
    code, values = frame.f_code, frame.f_locals
    names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    return [values[name] for name in names if name in values]


def docstring_owners(value: object) -> list[str]:
    """The names of the definitions whose docstrings `value` can show. None of its code is run."""
    kind = type(value)
    if kind is MethodType:
        return docstring_owners(getattr(value, "__func__"))  # noqa: B009
    if kind is property:
        return docstring_owners(getattr(value, "fget"))  # noqa: B009
    if kind is FunctionType or kind is ModuleType:
        return [str(getattr(value, "__name__", "")).rpartition(".")[2]]
    if getattr(kind, "__module__", None) == "builtins" and kind is not type:
        return []
    classes = type.__dict__["__mro__"].__get__(value if issubclass(kind, type) else kind)
    names = [type.__dict__["__name__"].__get__(own) for own in classes]
    try:
        wrapped = object.__getattribute__(value, "__dict__").get("__wrapped__")
    except AttributeError:
        return names
    return names + (docstring_owners(wrapped) if type(wrapped) is FunctionType else [])


TRACER = Tracer()
current_frame = sys._getframe
