"""`sbst test` against the full suite, on faults seeded in real Rust and Go projects.

Usage: impact_native.py [PROJECT [FAULTS]]. The crates come from crates.io, and the Go projects from
Debian's packages golang-github-{spf13-pflag,burntsushi-toml,google-go-cmp}-dev.
"""

import json
import os
import random
import re
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from harness import print_table, sbst

CRATES = {"semver": "1.0.26", "humantime": "2.2.0", "httpdate": "1.0.3"}
GO_PROJECTS = {
    "pflag": "github.com/spf13/pflag",
    "toml": "github.com/BurntSushi/toml",
    "go-cmp": "github.com/google/go-cmp",
}
NEXTEST = ["cargo", "nextest", "run", "--no-fail-fast"]
GO_TEST = ["go", "test", "-vet=off", "-count=1", "./..."]
# A fault can make a test loop for ever.
TIMEOUT_SECONDS = 40

# Each kind of fault, as a pattern for one line and what takes its place.
FAULTS = [
    ("comparison", r" == ", " != "),
    ("comparison", r" != ", " == "),
    ("bound", r" ([<>]) ", r" \1= "),
    ("bound", r" ([<>])= ", r" \1 "),
    ("logic", r" && ", " || "),
    ("logic", r" \|\| ", " && "),
    ("arithmetic", r" \+(=?) ", r" -\1 "),
    ("boolean", r"\btrue\b", "false"),
    ("boolean", r"\bfalse\b", "true"),
    ("number", r"(?<=[ (\[])(\d+)\b", r"1\1"),
    ("string", r'(?<=[ (])"(\w)', r'"x\1'),
    ("lost statement", r"^\s+[\w.]+(\(.*\)\??| [+|]?= .*[^{,]);?$", ""),
    ("constant", r"^((?:.*\b(?:const|static|var) .*|\t[A-Za-z]\w* += .*?)\b)(\d+)\b", r"\g<1>1\2"),
    ("constant", r'^(.*\b(?:const|static|var) .*?)"(\w)', r'\1"x\2'),
    ("constant", r"\biota\b", "iota + 1"),
    ("field type", r"^(\s+(?:pub )?\w+:? +[ui](?:nt)?)(?:32|64)(,?)$", r"\g<1>16\2"),
    ("new member", r"^((?:pub(?:\(crate\))? )?enum \w+ \{)$", r"\1 Seeded,"),
    ("new member", r"^(type \w+ struct \{)$", r"\1 Seeded int;"),
    ("new method", r"^type (\w+) .*$", r'func (\1) Error() string { return "" }\n\g<0>'),
    ("receiver", r"^func \((\w+) \*", r"func (\1 "),
    ("attribute", r"^#\[cfg\((.*)\)\]$", r"#[cfg(not(\1))]"),
    ("attribute", r'(`\w+:")', r"\1x"),
    (
        "swapped lines",
        r"^(\s+(?:pub )?\w+(?:: .*)?,|\t\w+)\n(\s+(?:pub )?\w+(?:: .*)?,|\t\w+)$",
        r"\2\n\1",
    ),
]


@dataclass
class Verdict:
    failed: set[str]
    seconds: float


def run(command: list[str], folder: Path) -> tuple[int, str, float] | None:
    """The exit status, output and CPU seconds, or nothing if it takes too long."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    with tempfile.TemporaryFile("w+", errors="replace") as output:
        errors = subprocess.DEVNULL if "--json" in command else output
        child = subprocess.Popen(command, cwd=folder, stdout=output, stderr=errors, process_group=0)
        try:
            status = child.wait(TIMEOUT_SECONDS)
        except subprocess.TimeoutExpired:
            os.killpg(child.pid, signal.SIGINT)
            child.wait()
            return None
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        output.seek(0)
        return status, output.read(), sum(after[:2]) - sum(before[:2])


def install(name: str, folder: Path) -> None:
    if name in GO_PROJECTS:
        shutil.copytree(Path("/usr/share/gocode/src", GO_PROJECTS[name]), folder)
        return
    user = folder.with_name("user")
    subprocess.run(["cargo", "new", "-q", "--vcs=none", user], check=True)
    subprocess.run(["cargo", "add", "-q", f"{name}@={CRATES[name]}"], cwd=user, check=True)
    listed = subprocess.check_output(["cargo", "metadata", "-q", "--format-version=1"], cwd=user)
    package = next(own for own in json.loads(listed)["packages"] if own["name"] == name)
    shutil.copytree(Path(package["manifest_path"]).parent, folder)
    (folder / ".config").mkdir()
    timeout = '[profile.default]\nslow-timeout = { period = "3s", terminate-after = 1 }\n'
    (folder / ".config/nextest.toml").write_text(timeout)
    subprocess.run(["cargo", "generate-lockfile", "-q"], cwd=folder, check=True)


def full_suite(is_go: bool, folder: Path) -> Verdict | None:
    """Nothing if the project does not build."""
    ran = run([*GO_TEST, "-timeout=10s"] if is_go else NEXTEST, folder)
    if ran is None or re.search(r"\[(build|setup) failed\]|could not compile", ran[1]):
        return None
    status, printed, seconds = ran
    pattern = r"^--- FAIL: (\w+)" if is_go else r"^ +(?:FAIL|SIG\w+|TIMEOUT) \[.*?\] \(.*?\) (.*)$"
    failed = set(re.findall(pattern, printed, re.MULTILINE))
    if status != 0 and not failed:
        # A crash names its test only in the stack.
        failed = set(re.findall(r"\.((?:Test|Example)\w*)\(", printed)[:1]) or {"*"}
    return Verdict(failed, seconds)


def faults(folder: Path, ending: str) -> Iterator[tuple[str, Path, str]]:
    """The kind, file and new text of faults in a seeded order, taking the kinds in turn."""
    sites: dict[str, list[tuple[Path, re.Match[str], str]]] = {}
    for path in sorted(folder.rglob(f"*{ending}")):
        if {"target", "benches", "examples", "testdata"} & set(path.relative_to(folder).parts):
            continue
        text = path.read_text()
        is_test = path.name.endswith("_test.go") or "tests" in path.parts
        for kind, pattern, replacement in FAULTS:
            for found in re.finditer(pattern, text, re.MULTILINE):
                start = text.rfind("\n", 0, found.start()) + 1
                if "//" not in text[start : found.end()]:
                    site = (path, found, replacement)
                    sites.setdefault("test code" if is_test else kind, []).append(site)
    for own in sites.values():
        random.Random(1).shuffle(own)
    while any(sites.values()):
        for kind, own in sites.items():
            if own:
                path, found, replacement = own.pop()
                before, after = found.string[: found.start()], found.string[found.end() :]
                yield kind, path, before + found.expand(replacement) + after


def measure(name: str, count: int) -> list[object]:
    is_go = name in GO_PROJECTS
    command = GO_TEST if is_go else NEXTEST
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, name)
        install(name, folder)
        record = [str(sbst()), "test", "--all", "--", *command]
        subprocess.run(record, cwd=folder, capture_output=True, check=False)
        full_suite(is_go, folder)
        clean, recorded = full_suite(is_go, folder), run(record, folder)
        assert clean and recorded
        kinds: Counter[str] = Counter()
        breaking = missed = 0
        tests = time = 0.0
        for kind, path, text in faults(folder, ".go" if is_go else ".rs"):
            original = path.read_text()
            path.write_text(text)
            verdict = full_suite(is_go, folder)
            select = [str(sbst()), "test", "--dry-run", "--json", "--", *command]
            answer = run(select, folder) if verdict else None
            path.write_text(original)
            if verdict is None or answer is None:
                continue
            choice = json.loads(answer[1])
            # A test that fails without any fault is always due.
            selected = {test.rpartition(".")[2] if is_go else test for test in choice["selected"]}
            failed = verdict.failed - clean.failed
            left_out = failed - selected - ({"*"} if len(selected) > len(clean.failed) else set())
            kinds[kind] += 1
            breaking += bool(failed)
            missed += len(left_out)
            tests += len(choice["selected"]) / choice["total"]
            time += choice["seconds"] / choice["total_seconds"]
            counts = f"{len(failed)} fail, {len(choice['selected'])} of {choice['total']} chosen"
            print(f"{kind} in {path.name}: {counts}, left out {left_out or 0}", file=sys.stderr)
            if kinds.total() == count:
                break
    done = kinds.total()
    shares = [f"{share / done:.0%}" for share in (tests, time)]
    cost = f"{recorded[2]:.2f} s / {clean.seconds:.2f} s"
    return [name, done, len(kinds), breaking, missed, *shares, cost]


if __name__ == "__main__":
    names = sys.argv[1:2] or [*CRATES, *GO_PROJECTS]
    count = int(sys.argv[2]) if len(sys.argv) > 2 else 50
    header = ["Project", "Faults", "Kinds", "That break a test", "Failing tests left out"]
    header += ["Tests run", "Time run", "CPU to record / to test"]
    print_table(header, (measure(name, count) for name in names))
