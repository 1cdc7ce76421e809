"""Notes which of the project's functions are entered, and for which work.

A function counts for all work that is open when it is entered: the test, a fixture that several
tests share, each keeper that is running, and the statement of a module that is being loaded. A
keeper is a function that leaves results behind; `keepers.rs` finds them.

The hooks run on every call. For most they find a shortcut, and only add its fact to `facts`. Those
are given to the open work whenever that is about to change.
"""

from __future__ import annotations

import json
import os
from types import CodeType, FrameType
from typing import Any

from . import project
from .code import GET_VARIABLE, IMPORT_MODULE, Code, Shortcuts, is_standard, module_of, path_of
from .log import BLIND, NOTHING, Log
from .objects import SharedObjects, arguments, docstring_owners

# A keeper has this in place of the parameters whose objects it stores into.
ALWAYS = ""


class Tracer:
    def __init__(self) -> None:
        self.log = Log()
        self.shortcuts = Shortcuts({})
        self.codes: dict[int, Code] = {}
        self.keepers: dict[tuple[str, int], set[str]] = {}
        self.shared = SharedObjects()
        self.is_child = False
        self.written: set[int] = set()
        # The facts since the open work last changed.
        self.facts: set[int] = set()
        # The open work: tests and shared fixtures, what counts if there is none, keepers, modules.
        self.works: list[int] = []
        self.background = [self.log.number("session")]
        self.keeping: list[tuple[FrameType, int]] = []
        self.loading: list[tuple[FrameType, str]] = []
        self.shared_fixtures = 0

    def read_keepers(self) -> None:
        with open(os.path.join(project.SCRATCH, "keepers.json"), encoding="utf-8") as file:
            for path, (line, keeps) in json.load(file):
                parameter = ALWAYS if keeps == "always" else keeps["if_shared"]
                self.keepers.setdefault((path, line), set()).add(parameter)

    def become_child(self) -> None:
        """From now on all work is this process's, and is written at once, as it may be killed."""
        self.log, self.is_child, self.keepers = Log(), True, {}
        self.works = [self.log.number("process", os.getpid())]
        self.keeping, self.loading = [], []
        self.facts.clear()
        self.written.clear()
        self.codes.clear()
        self.shortcuts.facts.clear()
        self.shortcuts = Shortcuts(self.shortcuts.facts)

    def open(self, works: list[int], work: int) -> None:
        self.settle()
        works.append(work)

    def close(self, works: list[int], work: int) -> None:
        self.settle()
        if work in works:
            works.remove(work)

    def write(self) -> None:
        self.settle()
        self.log.write()

    def note(self, *fact: Any) -> None:
        self.add(self.log.number(*fact))

    def note_for_all_tests(self, *fact: Any) -> None:
        if self.is_child:
            self.note(*fact)
        else:
            self.log.add(self.background[:1], [self.log.number(*fact)])

    def add(self, fact: int) -> None:
        self.facts.add(fact)
        if self.is_child and fact not in self.written:
            self.written.add(fact)
            self.write()
        elif self.loading:
            # The next fact may be another statement's.
            self.settle()

    def settle(self) -> None:
        """Gives the new facts to the open work."""
        # Another thread may be adding more.
        facts = list(self.facts)
        self.facts.difference_update(facts)
        if facts:
            outermost = self.statement() or ([] if self.works else self.background[-1:])
            self.log.add(self.running() + outermost, facts)
        if self.shortcuts.temporary:
            self.shortcuts.drop_temporary()

    def running(self) -> list[int]:
        return self.works + [work for _, work in self.keeping]

    def statement(self) -> list[int]:
        return [
            self.log.number("statement", path, at.f_lineno or 0) for at, path in self.loading[-1:]
        ]

    def is_lasting(self) -> bool:
        return bool(self.keeping or self.loading or self.shared_fixtures or not self.works)

    def enter(self, frame: FrameType, code_object: CodeType, line: int) -> bool:
        """Notes a call that the hook did not find at `line`. True if `leave` must hear of its end."""
        try:
            return self.note_call(frame, code_object, line)
        except Exception:  # noqa: BLE001
            # An error here would be the test's, which may only have replaced a function that we use.
            self.facts.add(BLIND)
            return False

    def note_call(self, frame: FrameType, code_object: CodeType, line: int) -> bool:
        key = id(code_object)
        code = self.codes.get(key)
        if code is None:
            code = self.codes[key] = Code(frame, self.log, self.keepers)
        if code.is_plain:
            self.shortcuts.add(code, line, code.fact)
            if code.fact != NOTHING:
                self.add(code.fact)
            return False
        if code.is_loader and self.start_loading(frame, code):
            return True

        # Some code must be looked at on each call, since its arguments matter.
        is_keeping, must_look = self.start_keeping(frame, code) if code.keeps else (False, False)
        self.add(code.fact)
        if code.reads_docstrings:
            for argument in arguments(frame):
                for name in docstring_owners(argument):
                    self.note("docstring", name)
        if code_object is GET_VARIABLE:
            self.note_variable(frame)
        elif code.checks_presence:
            self.note_presence(frame)
        elif code_object is IMPORT_MODULE:
            self.note_module(frame)
        elif code.is_constructor and self.is_lasting():
            for new in arguments(frame)[:1]:
                self.shared.note_made(new)
        elif not (must_look or code.reads_docstrings or code.is_loader):
            self.shortcuts.add(code, line, code.fact, is_temporary=not self.is_child)
        return is_keeping

    def leave(self, frame: FrameType) -> None:
        if any(own is frame for own, _ in self.keeping + self.loading):
            self.settle()
            self.keeping = [own for own in self.keeping if own[0] is not frame]
            self.loading = [own for own in self.loading if own[0] is not frame]
            self.shortcuts.turn_own_off(bool(self.loading))

    def start_loading(self, frame: FrameType, code: Code) -> bool:
        if code.code.co_name == "<module>":
            facts = [self.log.number("load", code.path)]
            if frame.f_globals.get("__name__") == "__main__":
                facts.append(self.log.number("script", code.path))
            self.log.add(self.running(), facts)
            if self.is_child:
                self.write()
                return False
        elif not self.loading or self.loading[-1][0] is not frame.f_back:
            # This class stands in a function, and is part of that.
            return False
        self.settle()
        self.loading.append((frame, code.path or ""))
        self.shortcuts.turn_own_off(True)
        return True

    def start_keeping(self, frame: FrameType, code: Code) -> tuple[bool, bool]:
        """Whether this call keeps something, and whether a later one may."""
        if ALWAYS not in code.keeps:
            if self.shared.has_news() and not self.is_lasting():
                self.shared.find_survivors()
            objects = [frame.f_locals.get(name) for name in code.keeps]
            if not any(self.shared.may_have(own) for own in objects):
                return False, any(type(own) in self.shared.types for own in objects)
        work = self.log.number("keeper", code.path, code.code.co_firstlineno)
        # A statement that changes may give the keeper something else to keep.
        self.log.add(self.statement(), [work])
        self.settle()
        self.keeping.append((frame, work))
        return True, True

    def note_variable(self, frame: FrameType) -> None:
        """Only what the project itself asks for counts, as libraries read the whole environment."""
        caller = frame.f_back
        while caller and not path_of(caller):
            if caller.f_code.co_name not in ("get", "getenv", "__contains__"):
                return
            caller = caller.f_back
        name = frame.f_locals.get("key")
        if caller and isinstance(name, str):
            self.note("variable", name)

    def note_module(self, frame: FrameType) -> None:
        caller, name = frame.f_back, str(frame.f_locals.get("name"))
        # pytest asks for each test module, and for nothing in it that it does not report.
        if caller is None or module_of(caller).startswith("_pytest"):
            return
        stem, file = name.rpartition(".")[2], caller.f_code.co_filename
        package = str(frame.f_locals.get("package") or name).partition(".")[0]
        is_by_library = project.is_installed(file) and not is_standard(file)
        if is_by_library and project.may_have_module(package):
            # A framework loads such a module once, as Django does with a table of URLs.
            self.note_for_all_tests("module", stem)
        else:
            self.note("module", stem)

    def note_presence(self, frame: FrameType) -> None:
        for path in arguments(frame)[:1] if frame.f_back and path_of(frame.f_back) else ():
            project.require_real_files()
            is_path = type(path) is str or type(path).__module__.startswith("pathlib")
            name = project.name_of(str(path)) if is_path else None
            if name is not None:
                self.note("presence", name)


TRACER = Tracer()
