"""One process's log: which facts were seen in which work.

A fact is a tuple that starts with its kind, such as ("code", "cart.py", 12). A piece of work, such
as a test, is named by a fact too. Each line of the log is a JSON object. Its `facts` get the next
numbers, its `works` pair a work's number with the numbers seen in it, and `results` are of tests.
"""

from __future__ import annotations

import json
import os
import threading
from typing import Any

from .project import SCRATCH

# Every log starts with these facts: a call outside the project, and work that cannot be watched.
NOTHING, BLIND = 0, 1


class Log:
    def __init__(self) -> None:
        self.path = os.path.join(SCRATCH, f"{os.getpid()}-{os.urandom(4).hex()}.jsonl")
        self.numbers: dict[tuple[Any, ...], int] = {}
        self.new_facts: list[Any] = []
        self.works: dict[int, set[int]] = {}
        self.results: list[tuple[str, str, float]] = []
        self.lock = threading.RLock()
        self.number("nothing")
        self.number("blind")

    def number(self, *fact: Any) -> int:
        with self.lock:
            if fact not in self.numbers:
                self.numbers[fact] = len(self.numbers)
                self.new_facts.append(as_json(fact))
            return self.numbers[fact]

    def add(self, works: list[int], facts: list[int]) -> None:
        with self.lock:
            for work in works:
                self.works.setdefault(work, set()).update(facts)

    def write(self) -> None:
        with self.lock:
            facts, self.new_facts = self.new_facts, []
            works, self.works = self.works, {}
            results, self.results = self.results, []
            pairs = [(work, list(seen)) for work, seen in works.items()]
            line = encode({"facts": facts, "works": pairs, "results": results}) + "\n"
            # The file is not kept open, since tests close or count file descriptors.
            file = open_file(self.path, os.O_WRONLY | os.O_APPEND | os.O_CREAT)
            try:
                data = line.encode(errors="replace")
                while data:
                    data = data[write_file(file, data) :]
            finally:
                close_file(file)


def as_json(fact: tuple[Any, ...]) -> Any:
    kind, *values = fact
    if not values:
        return kind
    return {kind: values[0] if len(values) == 1 else values}


# Tests may replace these functions in their modules.
encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
open_file, write_file, close_file = os.open, os.write, os.close
