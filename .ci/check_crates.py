"""Checks each crate's manifest, README and dependencies, and lints it without its features."""

import re
import sys
import tomllib
from collections.abc import Iterator

from workspace import ROOT, Package, blocks, folder, is_library, metadata, output, published, run

# Without default features, these may reach only the shared crates and those listed here.
SHARED = {"core-metrics", "sbst-traits"}
INDEPENDENT: dict[str, set[str]] = {
    "core-metrics": set(),
    "isa-pilot": set(),
    "java-minimizer": {"java-model"},
    "moea-engine": set(),
    "qubo-anneal": set(),
    "tuning-gain": set(),
}

PERMISSIVE = {
    *("0BSD", "Apache-2.0", "Apache-2.0 WITH LLVM-exception", "BSD-2-Clause", "BSD-3-Clause"),
    *("BSL-1.0", "CC0-1.0", "ISC", "MIT", "MIT-0", "Unicode-3.0", "Unlicense", "Zlib"),
}


def manifest_faults(crate: Package) -> Iterator[str]:
    for key in ("description", "keywords", "categories", "license", "readme", "rust_version"):
        if not crate[key]:
            yield f"the manifest has no {key}"
    keywords = crate["keywords"]
    if len(keywords) > 5 or not all(re.fullmatch(r"[a-z0-9][\w+-]{0,19}", k) for k in keywords):
        yield "crates.io takes five keywords, each one word of up to 20 characters"
    if tomllib.loads((folder(crate) / "Cargo.toml").read_text()).get("lints") != {
        "workspace": True
    }:
        yield "the manifest lacks the workspace's lints, which ask for docs on public items"


def readme_faults(crate: Package) -> Iterator[str]:
    readme = folder(crate) / "README.md"
    if not blocks(readme, "rust" if is_library(crate) else "sh"):
        yield "the README has no example"
    if f"Rust {crate['rust_version']}" not in readme.read_text():
        yield f"the README does not say that it needs Rust {crate['rust_version']}"
    prose = re.sub(r"(`+).*?\1", "", readme.read_text(), flags=re.DOTALL)
    for link in re.findall(r"\](?:\(|: )(?!https://|#)([^\s)]+)", prose):
        yield f"the README's link to {link} would be dead on a registry's page"


def dependency_faults(crate: Package, siblings: set[str]) -> Iterator[str]:
    name = crate["name"]
    if name in INDEPENDENT:
        options = ("--no-default-features", "--edges=no-dev", "--target=all", "--prefix=none")
        tree = output("cargo", "tree", "--locked", "--package", name, *options)
        reached = {line.split()[0] for line in tree.splitlines()} & siblings
        for other in sorted(reached - SHARED - INDEPENDENT[name] - {name}):
            yield f"it depends on {other} even without default features"


def table_faults(crate: Package, siblings: set[str]) -> Iterator[str]:
    """The crate's row in docs/architecture.md must have its dependencies."""
    cells = []
    for is_optional in (False, True):
        names = {
            dependency["name"]
            for dependency in crate["dependencies"]
            if dependency["kind"] is None and dependency["optional"] == is_optional
        }
        cells.append(", ".join(f"`{name}`" for name in sorted(names & siblings)))
    page = (ROOT / "docs/architecture.md").read_text()
    row = re.search(rf"^\| `{crate['name']}` \|.*", page, re.MULTILINE)
    stated = [cell.strip() for cell in row[0].split("|")][3:5] if row else None
    if is_library(crate) and stated != cells:
        yield f"its row in docs/architecture.md must have the cells | {' | '.join(cells)} |"


def is_permissive(licence: str) -> bool:
    """Whether an SPDX expression can be met with permissive licences alone."""
    while group := re.search(r"\(([^()]*)\)", licence):
        licence = licence.replace(group[0], "MIT" if is_permissive(group[1]) else "other")
    choices = re.split(r" OR |/", licence)
    return any(all(part.strip() in PERMISSIVE for part in c.split(" AND ")) for c in choices)


def faults(crates: list[Package]) -> Iterator[str]:
    names = {crate["name"] for crate in crates}
    for crate in crates:
        for fault in (*manifest_faults(crate), *readme_faults(crate)):
            yield f"{crate['name']}: {fault}"
        for fault in (*dependency_faults(crate, names), *table_faults(crate, names)):
            yield f"{crate['name']}: {fault}"
    for package in metadata("--all-features")["packages"]:
        if not is_permissive(package["license"] or ""):
            yield f"{package['name']}: the licence {package['license']} is not known as permissive"


def lint_alone(crate: Package) -> None:
    """Without its default features. `cargo package` builds it with them."""
    if crate["features"]:
        options = ("--package", crate["name"], "--no-default-features")
        run("cargo", "clippy", "--quiet", "--locked", *options, "--", "-Dwarnings")


def main() -> None:
    crates = published()
    if found := list(faults(crates)):
        sys.exit("\n".join(found))
    for crate in crates:
        lint_alone(crate)


if __name__ == "__main__":
    main()
