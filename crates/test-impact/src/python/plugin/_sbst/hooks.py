"""Has the interpreter tell the tracer of calls: by `sys.monitoring`, or before 3.12 by a trace function."""

from __future__ import annotations

import sys
import threading
from types import CodeType, FrameType
from typing import Any

from .log import NOTHING
from .tracer import TRACER

current_frame = sys._getframe
enter, leave = TRACER.enter, TRACER.leave
shortcuts_in, add = TRACER.shortcuts.facts.get, TRACER.facts.add
NONE: dict[int, int] = {}


class Monitoring:
    def __init__(self, monitoring: Any, tool: int) -> None:
        self.monitoring, self.tool = monitoring, tool
        events, disable, codes = monitoring.events, monitoring.DISABLE, TRACER.codes
        ends = events.PY_RETURN | events.PY_YIELD

        def on_start(code: CodeType, offset: int) -> object:
            fact = shortcuts_in(code.co_filename, NONE).get(code.co_firstlineno)
            if fact:
                return add(fact)
            if enter(current_frame(1), code, code.co_firstlineno):
                monitoring.set_local_events(tool, code, ends)
            # Other people's code is never heard of again, and runs at full speed.
            known = codes.get(id(code))
            return disable if known and known.is_plain and known.fact == NOTHING else None

        def on_throw(code: CodeType, offset: int, error: BaseException) -> None:
            if enter(current_frame(1), code, code.co_firstlineno):
                monitoring.set_local_events(tool, code, ends)

        def on_end(code: CodeType, offset: int, value: object) -> None:
            if TRACER.keeping or TRACER.loading:
                leave(current_frame(1))

        monitoring.use_tool_id(tool, "sbst")
        for event in (events.PY_START, events.PY_RESUME):
            monitoring.register_callback(tool, event, on_start)
        for event in (events.PY_RETURN, events.PY_YIELD, events.PY_UNWIND):
            monitoring.register_callback(tool, event, on_end)
        monitoring.register_callback(tool, events.PY_THROW, on_throw)
        self.events = events.PY_START | events.PY_RESUME | events.PY_THROW | events.PY_UNWIND
        monitoring.set_events(tool, self.events)

    def give_way(self, event: str) -> None:
        """Other tools have their own places."""

    def pause(self) -> None:
        """Other people's code runs at full speed anyway."""

    def resume(self) -> None:
        pass

    def has_watched(self) -> bool:
        return bool(self.monitoring.get_events(self.tool) == self.events)

    def stop(self) -> None:
        self.monitoring.set_events(self.tool, 0)


def trace_call(frame: FrameType, event: str, argument: object) -> Any:
    fact = shortcuts_in(frame.f_globals.get("__file__"), NONE).get(frame.f_lineno)
    if fact is not None:
        return add(fact)
    if enter(frame, frame.f_code, frame.f_lineno or 0):
        frame.f_trace_lines = False
        return trace_return
    return None


def trace_return(frame: FrameType, event: str, argument: object) -> Any:
    if event == "return":
        leave(frame)
    return trace_return


def profile(frame: FrameType, event: str, argument: object) -> None:
    if event == "call":
        fact = shortcuts_in(frame.f_globals.get("__file__"), NONE).get(frame.f_lineno)
        if fact is not None:
            add(fact)
        else:
            enter(frame, frame.f_code, frame.f_lineno or 0)
    elif event == "return" and (TRACER.keeping or TRACER.loading):
        leave(frame)


class Tracing:
    """A trace function costs least. If another tool sets one, we move to the profile function."""

    def __init__(self) -> None:
        self.is_profiling = sys.gettrace() is not None
        self.was_displaced = self.is_paused = False
        self.install()

    def install(self) -> None:
        self.is_installing = True
        if self.is_profiling:
            threading.setprofile(profile)
            sys.setprofile(profile)
        else:
            threading.settrace(trace_call)
            sys.settrace(trace_call)
        self.is_installing = False

    def give_way(self, event: str) -> None:
        """Called just before someone sets a trace or profile function."""
        if self.is_installing or current_frame(2).f_code.co_name == "_bootstrap_inner":
            return
        if event == "sys.settrace" and not self.is_profiling:
            self.is_profiling = True
            self.was_displaced |= sys.getprofile() is not None
            if sys.getprofile() is None:
                self.install()
        elif event == "sys.setprofile" and self.is_profiling:
            self.was_displaced = True

    def pause(self) -> None:
        """Lets work that never calls the project's code run at full speed."""
        if not self.is_profiling and sys.gettrace() is trace_call:
            self.is_paused = True
            self.set_trace(None)

    def resume(self) -> None:
        if self.is_paused and not self.is_profiling:
            self.set_trace(trace_call)
        self.is_paused = False

    def set_trace(self, function: Any) -> None:
        self.is_installing = True
        sys.settrace(function)
        self.is_installing = False

    def has_watched(self) -> bool:
        """Whether no call was missed since the last time. An error in a hook, as by too deep a
        recursion, also removes it."""
        self.resume()
        current = sys.getprofile() if self.is_profiling else sys.gettrace()
        if current is None:
            self.install()
        was_displaced, self.was_displaced = self.was_displaced, False
        return not was_displaced and current in (profile, trace_call)

    def stop(self) -> None:
        self.is_installing = True
        if sys.gettrace() is trace_call:
            sys.settrace(None)
        if sys.getprofile() is profile:
            sys.setprofile(None)


def start() -> Monitoring | Tracing:
    monitoring = getattr(sys, "monitoring", None)
    # The other places are meant for debuggers, coverage, profilers and optimizers.
    free = [tool for tool in (4, 3) if monitoring and monitoring.get_tool(tool) is None]
    return Monitoring(monitoring, free[0]) if free else Tracing()
