"""Runs the `sh` and `rust` blocks of the given pages, or of all. See docs/architecture.md."""

import itertools
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from workspace import ROOT, blocks, output

BUILDS = ROOT / "target/debug"

PRELUDE = """
set -euxo pipefail
# Status 1 is a finding, such as a slowdown.
sbst() { command sbst "$@" || [ $? = 1 ]; }
# An example is run as it is already built, and .ci/run has its own steps to test and to install.
cargo() {
    case "$*" in
    "run "*--example*)
        while [ "$1" != --example ]; do shift; done
        local example=$2
        shift 2
        [ "${1-}" != -- ] || shift
        "$EXAMPLES/$example" "$@" ;;
    "test --workspace" | "install --locked --path crates/sbst-cli") ;;
    *) command cargo "$@" ;;
    esac
}
"""


def is_serde(message: dict[str, Any]) -> bool:
    """Whether this is the optimized build of serde, whose traits the pages derive."""
    is_named = message.get("target", {}).get("name") == "serde"
    return bool(is_named and message["profile"]["opt_level"] != "0")


def build() -> list[str]:
    """Builds what `cargo test` does, and gives rustdoc's options to link its libraries."""
    options = ["-L", f"dependency={BUILDS}/deps"]
    messages = output("cargo", "test", "--workspace", "--no-run", "-q", "--message-format=json")
    for message in map(json.loads, messages.splitlines()):
        if message.get("package_id", "").startswith("path+") or is_serde(message):
            rlibs = [file for file in message.get("filenames", []) if file.endswith(".rlib")]
            options += [f"--extern={message['target']['name']}={rlib}" for rlib in rlibs]
    return options


def asking_for_help(code: str) -> Iterator[str]:
    """The `sbst` commands of a block with `--help` at their end, which checks their options."""
    for line in code.replace("\\\n", " ").splitlines():
        if "sbst " in line and "sbst" in (words := shlex.split(line, comments=True)):
            command = words[words.index("sbst") :]
            own = itertools.takewhile(lambda word: word not in ("--", ">", "|", "&"), command)
            yield shlex.join([*own, "--help"])


def commands(page: Path, libraries: list[str]) -> Iterator[list[str]]:
    script = [PRELUDE]
    for block in blocks(page, "sh"):
        script += [block.code] if block.runs else asking_for_help(block.code)
    yield ["bash", "-c", "\n".join(script)]
    # A crate's README is among its doctests.
    if blocks(page, "rust") and not page.is_relative_to(ROOT / "crates"):
        yield ["rustdoc", "--test", "--edition=2024", str(page), *libraries]


def passes(command: list[str]) -> bool:
    with tempfile.TemporaryDirectory() as home:
        shutil.copytree(ROOT / "examples", f"{home}/sbst/examples")
        result = subprocess.run(
            command,
            cwd=f"{home}/sbst",
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
    if result.returncode != 0:
        print(*result.stdout.splitlines()[-30:], sep="\n")
    return result.returncode == 0


def main() -> None:
    every = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("crates/*/README.md")]
    libraries = build()
    os.environ["PATH"] = f"{BUILDS}{os.pathsep}{os.environ['PATH']}"
    os.environ["EXAMPLES"] = str(BUILDS / "examples")
    failed = []
    for page in sorted([Path(name).resolve() for name in sys.argv[1:]] or every):
        print("  ", page.relative_to(ROOT), flush=True)
        if not all(map(passes, commands(page, libraries))):
            failed.append(page.name)
    if failed:
        sys.exit(f"A block failed in: {', '.join(failed)}")


if __name__ == "__main__":
    main()
