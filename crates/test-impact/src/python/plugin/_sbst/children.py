"""The Python processes that tests start. Each counts for the tests during which it is alive."""

from __future__ import annotations

import os
from io import FileIO
from os import access
from typing import Any

from . import project
from .tracer import TRACER

# This variable names the file in which a test process's descendants write their ids.
PARENT = "SBST_PARENT"
# The `subprocess.Popen` objects since the last look.
started: list[Any] = []


class Children:
    def __init__(self) -> None:
        self.path = os.environ[PARENT] = os.path.join(project.SCRATCH, f"{os.getpid()}.children")
        self.read_bytes = 0
        self.alive: list[int] = []
        follow_forks(self.path)

    def note(self) -> None:
        """Gives the open work each child that was alive at any time since the last call."""
        lines = self.new_lines()
        children = self.alive + [int(line.split()[0]) for line in lines]
        self.alive = [child for child in children if is_alive(child)]
        for child in children:
            TRACER.note("process", child)
        while started:
            # One that could not be started has no id. One that is no Python has not signed in.
            process = started.pop().pid
            if process is not None and f"{process} started" not in lines:
                TRACER.note("blind")

    def new_lines(self) -> list[str]:
        if not access(self.path, os.F_OK):
            return []
        with FileIO(self.path) as file:
            file.seek(self.read_bytes)
            new = file.readall()
        self.read_bytes += len(new)
        return new.decode().splitlines()


def is_alive(process: int) -> bool:
    # On Windows, this signal would not merely ask.
    if os.name == "nt":
        return True
    try:
        os.kill(process, 0)
    except OSError:
        return False
    return True


def sign_in(path: str, how: str) -> None:
    TRACER.become_child()
    with open(path, "a", encoding="ascii") as file:
        file.write(f"{os.getpid()} {how}\n")


def follow_forks(path: str) -> None:
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=lambda: sign_in(path, "forked"))


def join() -> None:
    """Starts watching in a process that a test has started."""
    from . import hooks, inputs

    path = os.environ[PARENT]
    sign_in(path, "started")
    follow_forks(path)
    inputs.watch(hooks.start())
