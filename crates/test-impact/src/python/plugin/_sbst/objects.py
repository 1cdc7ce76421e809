"""Looks at the objects that functions are given, without running any of their code."""

from __future__ import annotations

import gc
import weakref
from types import FrameType, FunctionType, MethodType, ModuleType
from typing import Any

from . import project
from .code import CONSTRUCTORS


class SharedObjects:
    """The objects that several tests can meet: made in work that outlasts a test, and still alive."""

    def __init__(self) -> None:
        self.types: set[type] = set()
        self.made: list[weakref.ref[Any]] = []
        self.survivors: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()
        # The same for objects that allow no weak reference, as with `__slots__`.
        self.made_with_slots: dict[int, type] = {}
        self.survivors_with_slots: dict[int, object] = {}
        self.unseen_types: weakref.WeakKeyDictionary[type, bool] = weakref.WeakKeyDictionary()

    def may_have(self, candidate: object) -> bool:
        kind = type(candidate)
        if kind in self.types:
            key = id(candidate)
            if key in self.survivors or key in self.survivors_with_slots:
                return True
        if kind not in self.unseen_types:
            self.unseen_types[kind] = is_made_unseen(kind)
        return self.unseen_types[kind]

    def note_made(self, new: object) -> None:
        try:
            self.made.append(weakref.ref(new))
        except TypeError:
            self.made_with_slots[id(new)] = type(new)

    def has_news(self) -> bool:
        return bool(self.made or self.made_with_slots)

    def find_survivors(self) -> None:
        made, self.made = [reference for reference in self.made if reference() is not None], []
        with_slots, self.made_with_slots = self.made_with_slots, {}
        if gc.isenabled() and (made or with_slots):
            gc.collect(1)
        for survivor in (reference() for reference in made):
            if survivor is not None:
                self.survivors[id(survivor)] = survivor
                self.types.add(type(survivor))
        for survivor in gc.get_referrers(*set(with_slots.values())) if with_slots else ():
            if with_slots.get(id(survivor)) is type(survivor):
                self.survivors_with_slots[id(survivor)] = survivor
                self.types.add(type(survivor))


def is_made_unseen(kind: type) -> bool:
    """Whether this is a class of the project's without a constructor that tells old objects from new."""
    classes = type.__dict__["__mro__"].__get__(kind)
    # pytest makes a new object of a test class for each test.
    if any(own.__name__.startswith("Test") for own in classes):
        return False
    own_classes = [own for own in classes if project.may_have_module(str(own.__module__))]
    return bool(own_classes) and not any(
        name in vars(own) for own in own_classes for name in CONSTRUCTORS
    )


def arguments(frame: FrameType) -> list[Any]:
    code, values = frame.f_code, frame.f_locals
    names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    return [values[name] for name in names if name in values]


def docstring_owners(value: Any) -> list[str]:
    """The names of the definitions whose docstrings `value` can show."""
    kind = type(value)
    if kind is MethodType:
        return docstring_owners(value.__func__)
    if kind is property:
        return docstring_owners(value.fget)
    if kind is FunctionType or kind is ModuleType:
        return [str(getattr(value, "__name__", "")).rpartition(".")[2]]
    if kind.__module__ == "builtins" and kind is not type:
        return []
    classes = type.__dict__["__mro__"].__get__(value if issubclass(kind, type) else kind)
    names = [type.__dict__["__name__"].__get__(own) for own in classes]
    try:
        wrapped = object.__getattribute__(value, "__dict__").get("__wrapped__")
    except AttributeError:
        return names
    return names + (docstring_owners(wrapped) if type(wrapped) is FunctionType else [])
