"""Notes the steps from line to line in the project's functions, when branches are asked for."""

from __future__ import annotations

import sys
import threading
import zlib
from types import FrameType
from typing import Any

from .code import OPTIMIZED, path_of
from .tracer import TRACER

# The function's file, line and bytecode, and the places in it that a step leads from and to.
steps: set[tuple[str, int, bytes, int, int]] = set()


def trace_call(frame: FrameType, event: str, argument: object) -> Any:
    code, path = frame.f_code, path_of(frame)
    if path is None or not code.co_flags & OPTIMIZED:
        return None
    function, last = (path, code.co_firstlineno, code.co_code), frame.f_lasti

    def trace_line(frame: FrameType, event: str, argument: object) -> Any:
        nonlocal last
        steps.add((*function, last, frame.f_lasti if event == "line" else -1))
        last = frame.f_lasti
        return trace_line

    return trace_line


def start() -> None:
    steps.clear()
    threading.settrace(trace_call)
    sys.settrace(trace_call)


def finish() -> None:
    sys.settrace(None)
    # Unlike a line, a place in the bytecode does not move when a comment is added.
    for path, line, bytecode, start, end in list(steps):
        TRACER.note("branch", path, line, f"{zlib.crc32(bytecode)} {start} {end}")
