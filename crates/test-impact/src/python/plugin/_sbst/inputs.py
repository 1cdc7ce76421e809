"""Notes the files that are read and the programs that are started, through Python's audit events."""

from __future__ import annotations

import linecache
import os
import re
import sys
from types import FrameType
from typing import Any

from . import children, hooks, project
from .code import is_standard, module_of, path_of
from .tracer import TRACER

# What these read says nothing of the tests. pytest's settings are noted by the plugin.
# Hypothesis reads every loaded module, to draw on its constants.
TOOLS = (
    *("_pytest.", "_sbst.", "coverage.", "execnet.", "hypothesis.", "importlib.metadata"),
    *("pytest_cov", "xdist"),
)
IMPORTERS = ("importlib._bootstrap", "_frozen_importlib", "zipimport")
# These start programs only to learn about the machine.
MACHINE = ("platform", "ctypes.util", "uuid", "multiprocessing", "execnet")
STARTS = ("os.exec", "os.posix_spawn", "os.spawn", "os.system", "subprocess.Popen")
# These read no file that their arguments do not name, and run no other program.
SIMPLE_PROGRAMS = {
    *("cat", "echo", "false", "head", "less", "more"),
    *("sleep", "sort", "tail", "true", "uname", "wc"),
}

written: set[str] = set()


def watch(hook: hooks.Monitoring | hooks.Tracing) -> None:
    handlers: dict[str, Any] = {
        "open": on_open,
        "sqlite3.connect": on_read,
        "ctypes.dlopen": on_read,
        "os.listdir": on_list,
        "os.scandir": on_list,
        "import": on_import,
        "pickle.find_class": on_unpickle,
        **dict.fromkeys(STARTS, on_start),
    }
    events = frozenset((*handlers, "sys.settrace", "sys.setprofile"))

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event not in events:
            return
        if event not in handlers:
            hook.give_way(event)
            return
        try:
            project.require_real_files()
            handlers[event](event, arguments, sys._getframe().f_back)
        except Exception:  # noqa: BLE001
            # An error here would be the test's, which has done nothing wrong.
            TRACER.note("blind")

    sys.addaudithook(audit)


def is_for_a_tool(frame: FrameType | None) -> bool:
    """Whether the nearest caller outside the standard library only runs or measures the tests."""
    while (
        frame and is_standard(frame.f_code.co_filename) and not module_of(frame).startswith(TOOLS)
    ):
        frame = frame.f_back
    if frame is None or path_of(frame):
        return False
    return module_of(frame).startswith(TOOLS) and module_of(frame) != "_pytest.pytester"


def is_for_a_cache(frame: FrameType | None) -> bool:
    """Whether a library may keep what it reads for later tests, as a template engine does."""
    while frame and not path_of(frame) and not module_of(frame).startswith(("_pytest", "pluggy")):
        code, module = frame.f_code, module_of(frame)
        words = " ".join((module, code.co_name, *code.co_names)).lower()
        if module == "gettext" or ("cache" in words and not is_standard(code.co_filename)):
            return True
        frame = frame.f_back
    return False


def forget_sources() -> None:
    """Has `inspect` and `doctest` open the project's files again, so that each test is seen to."""
    for path in [path for path in list(linecache.cache) if str(path).startswith(project.ROOT)]:
        if not project.is_installed(path) and os.access(path, os.F_OK):
            linecache.cache.pop(path, None)


def as_text(path: object) -> str | None:
    return os.fsdecode(path) if isinstance(path, (str, bytes, os.PathLike)) else None


def on_open(event: str, arguments: tuple[Any, ...], frame: FrameType | None) -> None:
    path, flags = as_text(arguments[0]), arguments[2]
    if path is None or path.startswith(project.INSTALLED):
        return
    if flags & (os.O_TRUNC | os.O_EXCL):
        # What is read from it later was made by this run.
        written.add(os.path.abspath(path))
    elif not flags & os.O_WRONLY:
        is_import = frame and module_of(frame).startswith(IMPORTERS)
        if not (is_import and path.endswith((".py", ".pyc"))):
            on_read(event, arguments, frame)


def on_read(event: str, arguments: tuple[Any, ...], frame: FrameType | None) -> None:
    path = as_text(arguments[0])
    if path and not is_for_a_tool(frame) and os.path.abspath(path) not in written:
        name = project.name_of(path)
        if name is not None and not name.endswith(".py") and is_for_a_cache(frame):
            TRACER.note_for_all_tests("file", name)
        elif name is not None:
            TRACER.note("file", name)


def on_list(event: str, arguments: tuple[Any, ...], frame: FrameType | None) -> None:
    path = "." if arguments[0] is None else as_text(arguments[0])
    if path is None or not frame or module_of(frame).startswith(IMPORTERS) or is_for_a_tool(frame):
        return
    name = project.name_of(path)
    if name is not None:
        TRACER.note("folder", name)


def on_import(event: str, arguments: tuple[Any, ...], frame: FrameType | None) -> None:
    """Only a compiled extension comes with its file's name. Its calls cannot be seen."""
    name = project.name_of(arguments[1]) if arguments[1] else None
    if name is not None:
        TRACER.note_for_all_tests("file", name)


def on_unpickle(event: str, arguments: tuple[Any, ...], frame: FrameType | None) -> None:
    TRACER.note("names", tuple(arguments[1].split(".")))


def on_start(event: str, arguments: tuple[Any, ...], frame: FrameType | None) -> None:
    if event == "os.posix_spawn" and frame and module_of(frame) == "subprocess":
        return
    popen = frame.f_locals if frame and event == "subprocess.Popen" else {}
    while frame and not path_of(frame):
        is_library_loading = frame.f_code.co_name == "<module>" and module_of(frame) != "__main__"
        if is_library_loading or module_of(frame).startswith(MACHINE):
            return
        frame = frame.f_back
    if frame is None and not TRACER.works:
        # A plugin of pytest asks for something, such as the commit for its report.
        return
    # A child counts for the tests during which it runs, so it is lost to what outlasts them.
    is_for_tests = TRACER.works and not (TRACER.keeping or TRACER.loading or TRACER.is_child)
    words = simple_command(arguments[1], bool(popen.get("shell"))) if popen else None
    if words is not None:
        for word in words[1:]:
            on_read(event, (os.path.join(as_text(arguments[2]) or "", word),), None)
    elif is_for_tests and "self" in popen and not popen.get("shell"):
        children.started.append(popen["self"])
        # It may be a script of the project's that ends by starting Python.
        on_read(event, arguments, None)
    else:
        TRACER.note("blind")


def simple_command(command: list[Any], is_for_shell: bool) -> list[str] | None:
    """The words of a command, if it is no more than one of the simple programs."""
    words = [os.fsdecode(word) for word in command]
    if is_for_shell:
        words = words[2].split() if re.fullmatch(r"[\w ./=-]+", words[2]) else []
    return words if words and os.path.basename(words[0]) in SIMPLE_PROGRAMS else None
