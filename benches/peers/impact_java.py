"""Seeds faults in real Java projects, and holds `sbst test -- mvn test` against the full suite.

Arguments: how many faults, then any of the subjects' names. It needs Debian 12 with the packages of
.ci/run, and libcommons-io-java, libcommons-lang3-java, libh2-java, libjsr305-java and
libmockito-java.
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
import xml.etree.ElementTree as ET
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness import print_table, sbst

MAVEN = ["mvn", "-B", "-q", "-o", "-Dmaven.repo.local=/usr/share/maven-repo"]
JUNIT_5 = [
    "org.junit.jupiter:junit-jupiter:debian",
    "org.junit.jupiter:junit-jupiter-engine:debian",
]


@dataclass
class Subject:
    package: str
    dependencies: list[str]
    left_out: list[str]
    """What needs a network or a library that Debian lacks, or takes minutes."""


SUBJECTS = {
    "commons-cli": Subject("libcommons-cli-java", ["junit:junit:4.x"], []),
    "commons-csv": Subject(
        "commons-csv",
        [
            *JUNIT_5,
            "commons-io:commons-io:debian",
            "org.apache.commons:commons-lang3:debian",
            "com.h2database:h2:debian",
            "org.hamcrest:hamcrest:debian",
            "org.mockito:mockito-core:debian",
        ],
        ["*Benchmark.java", "PerformanceTest.java"],
    ),
    "jsoup": Subject(
        "jsoup",
        [*JUNIT_5, "com.google.code.findbugs:jsr305:debian"],
        [
            *[
                "servlets",
                "*Connect*Test.java",
                "*IT.java",
                "Fuzz*Test.java",
                "Session*Test.java",
                "TestServer.java",
            ],
            *[
                "BuildEntities.java",
                "FormElementTest.java",
                "PositionTest.java",
                "XmlTree*Test.java",
            ],
        ],
    ),
}

# Each kind of fault: a pattern, and what its first group becomes.
METHOD = r"^    (?:public|protected|private)[^=;\n]*\)[^;\n]*\{\n"
FAULTS = {
    "condition": (r"^ +(?:\} else )?if \(.*?( == )", " != "),
    "connective": (r"^ +(?:if|return).*?( && )", " || "),
    "arithmetic": (r"^ +\w.*\w( [+-] 1)\b", " + 2"),
    "result": (r"^ +return (true);", "false"),
    "lost call": (r"^ {8,}([a-z][\w.]*\(.*\));$", ""),
    "early throw": (METHOD + r"()(?! +(?:this|super)\()", "if (1 < 2) throw new Error();\n"),
    "number constant": (r"static final (?:int|char) \w+ = ()", "1 + "),
    "text constant": (r'static final String \w+ = "()', "x"),
    "static object": (r"static final [\w<>\[\], ]+ \w+ = (new .*);$", "null"),
    "field initializer": (r"^    (?:private|protected) (?!static)[\w<>, ]+ = (.*);$", "null"),
    "constructor": (r"^ +(this\.\w+ = \w+;)$", "if (1 < 2) throw new Error();"),
    "lost override": (r"(@Override\s+public \w+ )(?:toString|equals|hashCode|clone)", "public @@"),
    "new override": (
        r"^(?:public |final )*class [^{]*\{()",
        (
            " public boolean equals(Object o) { return false; }"
            " public int hashCode() { throw new Error(); }"
        ),
    ),
    "test helper": (r"^    (?:private|protected) [^=;\n]*\{\n()", "if (1 < 2) throw new Error();"),
    "resource": (r"\A()", "x,\n"),
}


def install(subject: Subject, folder: Path) -> Path:
    """Unpacks the upstream source, with a pom that names only what Debian has."""
    (folder / "lists/partial").mkdir(parents=True)
    sources = Path("/etc/apt/sources.list.d/debian.sources").read_text()
    (folder / "own.sources").write_text(sources.replace("Types: deb\n", "Types: deb-src\n"))
    settings = ["Etc::SourceList=-", f"Etc::SourceParts={folder}", f"State::Lists={folder}/lists"]
    apt = ["apt-get", "-qq", *(f"-oDir::{own}" for own in [*settings, f"Cache={folder}"])]
    for words in ["update"], ["source", "--download-only", subject.package]:
        subprocess.run([*apt, *words], cwd=folder, check=True, capture_output=True)
    shutil.unpack_archive(next(folder.glob("*.orig.tar.*z")), folder / "source")
    project = next((folder / "source").iterdir())
    for path in [own for name in subject.left_out for own in (project / "src/test").rglob(name)]:
        shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
    # Java looks up a host just to compare two URLs, and a fault might have one opened.
    for path in (project / "src/test").rglob("*.java"):
        path.write_bytes(
            re.sub(rb"https?://commons\.apache\.org", b"file:/none", path.read_bytes())
        )
    dependency = "<dependency><groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version>"
    dependencies = (dependency.format(*own.split(":")) for own in subject.dependencies)
    (project / "pom.xml").write_text(f"""<project><modelVersion>4.0.0</modelVersion>
        <groupId>p</groupId><artifactId>p</artifactId><version>1</version>
        <properties><maven.compiler.source>8</maven.compiler.source>
        <maven.compiler.target>8</maven.compiler.target>
        <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding></properties>
        <dependencies>{"".join(own + "</dependency>" for own in dependencies)}</dependencies>
        </project>""")
    return project


def run(project: Path, command: Sequence[object]) -> tuple[str | None, float]:
    """What the command prints, or None if it hangs, and the CPU seconds that it took."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    with subprocess.Popen(
        list(map(str, command)),
        cwd=project,
        text=True,
        errors="replace",
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as child:
        try:
            printed = child.communicate(timeout=150)[0]
        except subprocess.TimeoutExpired:
            os.killpg(child.pid, signal.SIGKILL)
            return None, 0
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return printed, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def ours(project: Path, *options: str) -> tuple[Any, float]:
    printed, seconds = run(project, [sbst(), "test", "--json", *options, "--", *MAVEN, "test"])
    return json.loads(printed or ""), seconds


def failures(project: Path) -> set[str] | None:
    """The tests that fail in the full suite, which is compiled already. None if it hangs."""
    reports = project / "target/surefire-reports"
    shutil.rmtree(reports, ignore_errors=True)
    goal = "org.apache.maven.plugins:maven-surefire-plugin:2.22.3:test"
    if run(project, [*MAVEN, goal])[0] is None:
        return None
    # Surefire copies characters into its reports that XML does not allow.
    texts = (re.sub(rb"[^\n -~]", b"", path.read_bytes()) for path in reports.glob("TEST-*.xml"))
    cases = (case for text in texts for case in ET.fromstring(text).iter("testcase"))
    return {
        case.attrib["classname"] + "#" + re.split(r"[(\[{]", case.attrib["name"])[0]
        for case in cases
        if case.find("failure") is not None or case.find("error") is not None
    }


def faults(project: Path) -> Iterator[tuple[str, Path, str]]:
    """Each kind in turn, at a random place: the kind, the file and its new text."""
    places = []
    for kind, (pattern, _) in FAULTS.items():
        files = {"test helper": "test/java/**/*.java", "resource": "*/resources/**/*.*"}
        paths = sorted((project / "src").glob(files.get(kind, "main/java/**/*.java")))
        texts = [(path, path.read_text("latin-1")) for path in paths if path.is_file()]
        find = re.compile(pattern, re.MULTILINE).finditer
        own = [(kind, path, at) for path, text in texts for at in find(text)]
        random.Random(kind).shuffle(own)
        places.append(own)
    while any(places):
        for kind, path, at in [own.pop() for own in places if own]:
            new = FAULTS[kind][1].replace(
                "@@", f"{at[1].split()[-1]} lost_" if at[1].strip() else ""
            )
            yield kind, path, at.string[: at.start(1)] + new + at.string[at.end(1) :]


@contextmanager
def changed(path: Path, text: str) -> Iterator[None]:
    original = path.read_bytes()
    path.write_text(text, "latin-1")
    try:
        yield
    finally:
        path.write_bytes(original)


def measure(name: str, count: int, project: Path) -> list[object]:
    plain = run(project, [*MAVEN, "test"])[1]
    shutil.rmtree(project / "target")
    first, recording = ours(project)
    if not first["total"]:
        raise SystemExit(f"the tests of {name} do not build, or cannot be watched")
    print(f"{name}: {first['total']} tests, {plain:.1f} s, {recording:.1f} s", file=sys.stderr)
    failing = failures(project) or set()
    seeded, caught, missed, tests, time = 0, 0, 0, 0.0, 0.0
    for kind, path, text in faults(project):
        with changed(path, text):
            outcome = ours(project, "--dry-run")[0]
            broken = failures(project) if outcome["passed"] else None
        if broken is None:
            continue
        selected = set(outcome["selected"])
        left_out = {own for own in broken - failing if not {own, own.split("#")[0]} & selected}
        seeded, caught, missed = seeded + 1, caught + bool(broken - failing), missed + len(left_out)
        tests += len(selected) / outcome["total"]
        time += (outcome["seconds"] or 0) / outcome["total_seconds"]
        progress = f"{len(broken - failing)} fail, {len(selected)} run, missed {sorted(left_out)}"
        print(f"{seeded} {kind} in {path.name}: {progress}", file=sys.stderr)
        if seeded == count:
            break
    shares = [f"{share / seeded:.0%}" for share in (tests, time)]
    return [name, first["total"], seeded, caught, missed, *shares, f"{recording / plain:.2f}"]


def rows(count: int, names: Sequence[str]) -> Iterator[list[object]]:
    for name in names:
        with tempfile.TemporaryDirectory() as folder:
            yield measure(name, count, install(SUBJECTS[name], Path(folder)))


if __name__ == "__main__":
    header = ["Project", "Tests", "Faults", "Break a test", "Failing tests left out", "Tests run"]
    count = int(sys.argv[1]) if sys.argv[1:] else 50
    print_table([*header, "Time run", "Recording"], rows(count, sys.argv[2:] or list(SUBJECTS)))
