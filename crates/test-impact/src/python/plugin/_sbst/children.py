"""The Python processes that tests start. Each counts for the tests during which it is alive."""

from __future__ import annotations

import os
import re
import shutil
import sys
from collections.abc import Mapping
from typing import Any

from . import project
from .tracer import TRACER

# This variable names the file in which a test process's descendants write their ids.
PARENT = "SBST_PARENT"
# With these options Python does not run our sitecustomize.py.
ISOLATING = re.compile(r"-[a-zA-Z]*[EIS]")


class Children:
    def __init__(self) -> None:
        self.path = os.environ[PARENT] = os.path.join(project.SCRATCH, f"{os.getpid()}.children")
        self.file = open(self.path, "a+", encoding="ascii")
        self.alive: list[int] = []
        follow_forks(self.path)

    def since_last_time(self) -> list[int]:
        """Those that were alive at any time since the last call."""
        children = self.alive + [int(line) for line in self.file.readlines()]
        self.alive = [child for child in children if is_alive(child)]
        return children


def is_alive(process: int) -> bool:
    # On Windows, this signal would not merely ask.
    if os.name == "nt":
        return True
    try:
        os.kill(process, 0)
    except OSError:
        return False
    return True


def sign_in(path: str) -> None:
    TRACER.become_child()
    with open(path, "a", encoding="ascii") as file:
        file.write(f"{os.getpid()}\n")


def follow_forks(path: str) -> None:
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=lambda: sign_in(path))


def join() -> None:
    """Starts watching in a process that a test has started."""
    from . import hooks, inputs

    path = os.environ[PARENT]
    sign_in(path)
    follow_forks(path)
    inputs.watch(hooks.start())


def will_join(program: Any, words: Any, folder: Any, variables: Mapping[Any, Any] | None) -> bool:
    """Whether `subprocess.Popen` is about to start a Python like this one that runs `join`."""
    variables = os.environ if variables is None else variables
    search_path = str(variables.get("PYTHONPATH", "")).split(os.pathsep)
    if PARENT not in variables or project.PLUGIN not in search_path or isinstance(words, str):
        return False
    path = os.fsdecode(program or words[0])
    path = shutil.which(path, path=variables.get("PATH")) or path
    options = [os.fsdecode(word) for word in words[1:]]
    with open(os.path.join(folder or "", path), "rb") as file:
        first_line = file.readline(300)
    if first_line.startswith(b"#!"):
        path, *options = os.fsdecode(first_line[2:]).split()
    for option in options:
        if ISOLATING.match(option):
            return False
        if option in ("-c", "-m") or option.endswith(".py"):
            break
    return os.path.realpath(path) == os.path.realpath(sys.executable)
