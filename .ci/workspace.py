"""What the checks share: the published crates, the pages' code blocks, and running a command."""

import json
import re
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
STARTED = time.monotonic()

# An entry of `packages` in the output of `cargo metadata`.
Package = dict[str, Any]


@dataclass
class Block:
    """A fenced block of a Markdown page."""

    language: str
    runs: bool
    code: str


def blocks(page: Path, language: str) -> list[Block]:
    fenced = re.findall(r"^( *)```(\w+)(.*)\n((?:.*\n)*?)\1```$", page.read_text(), re.MULTILINE)
    found = [Block(name, "no_run" not in marks, code) for _, name, marks, code in fenced]
    return [block for block in found if block.language == language]


def run(*command: str | Path, cwd: Path = ROOT) -> None:
    print(f"   [{time.monotonic() - STARTED:.0f}s]", *command, flush=True)
    subprocess.run(command, cwd=cwd, stdin=subprocess.DEVNULL, check=True)


def output(*command: str | Path, cwd: Path = ROOT) -> str:
    return subprocess.check_output(command, cwd=cwd, text=True)


def metadata(*options: str) -> Any:
    return json.loads(output("cargo", "metadata", "--locked", "--format-version=1", *options))


def published() -> list[Package]:
    return [crate for crate in metadata("--no-deps")["packages"] if crate["publish"] != []]


def folder(crate: Package) -> Path:
    return Path(crate["manifest_path"]).parent


def is_library(crate: Package) -> bool:
    return any("lib" in target["kind"] for target in crate["targets"])
