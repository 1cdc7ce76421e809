"""Uses the crates from outside the checkout, as packages and through a git URL. Publishes nothing."""

import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

from workspace import ROOT, Package, blocks, folder, output, published, run

# Compiling is all the cost here, so every step shares one folder of unoptimized builds.
BUILDS = ROOT / "target/outside"
ENVIRONMENT = {
    "CARGO_INCREMENTAL": "0",
    "CARGO_PROFILE_DEV_DEBUG": "false",
    "CARGO_PROFILE_DEV_DEBUG_ASSERTIONS": "false",
    "CARGO_PROFILE_DEV_LTO": "off",
    "CARGO_PROFILE_DEV_OPT_LEVEL": "0",
    "CARGO_TERM_QUIET": "true",
}

COMPLETE = """
source <(sbst completions bash)
COMP_WORDS=(sbst bench or) COMP_CWORD=2
_sbst sbst or bench
[ "${COMPREPLY[*]}" = order ]
"""


def commit_working_tree(repository: Path) -> None:
    """Makes a repository of the files as they are now, committed or not."""
    run("git", "init", "--quiet", repository)
    git = ("git", f"--git-dir={repository}/.git", f"--work-tree={ROOT}")
    run(*git, "add", "--all")
    run(*git, "-c", "user.name=CI", "-c", "user.email=", "commit", "--quiet", "--message=Check")


def package(crates: list[Package], home: Path) -> dict[str, Path]:
    """Has Cargo pack and verify the crates, and gives the folder that each is unpacked in."""
    names = [f"--package={crate['name']}" for crate in crates]
    run("cargo", "package", "--locked", "--allow-dirty", *names)
    unpacked = {}
    for crate in crates:
        stem = f"{crate['name']}-{crate['version']}"
        output("tar", "--extract", "--file", f"target/package/{stem}.crate", cwd=home)
        unpacked[crate["name"]] = home / stem
        for licence in ROOT.glob("LICENSE-*"):
            copy = home / stem / licence.name
            if not copy.is_file() or copy.read_bytes() != licence.read_bytes():
                sys.exit(f"{stem} lacks {licence.name}: link to it from {folder(crate)}")
    return unpacked


def new_project(project: Path, dependency: str, programs: dict[str, str]) -> None:
    (project / "src/bin").mkdir(parents=True)
    manifest = f'[package]\nname = "{project.name}"\nedition = "2024"\n[dependencies]\n{dependency}'
    (project / "Cargo.toml").write_text(manifest)
    (project / "src/lib.rs").touch()
    for name, code in programs.items():
        (project / f"src/bin/{name}.rs").write_text(code)


def run_examples(home: Path, crates: list[Package], sources: dict[str, str], *options: str) -> None:
    """Pastes each README's examples into a new project that depends on that crate alone.

    They are built as one workspace, with the command's features and the checkout's versions, so
    that `cargo install` finds most of its dependencies built.
    """
    runnable = []
    for crate in crates:
        name, readme = crate["name"], folder(crate) / "README.md"
        examples = {f"{name}-{at}": block for at, block in enumerate(blocks(readme, "rust"))}
        programs = {program: block.code for program, block in examples.items()}
        new_project(home / f"uses-{name}", f"{name} = {{ {sources[name]} }}", programs)
        runnable += [program for program, block in examples.items() if block.runs]
    (home / "Cargo.toml").write_text('[workspace]\nresolver = "3"\nmembers = ["uses-*"]')
    shutil.copy(ROOT / "Cargo.lock", home)
    run("cargo", "build", *options, cwd=home)
    for program in runnable:
        output(BUILDS / program, cwd=home)


def install_and_try(root: Path, *source: str | Path) -> None:
    run("cargo", "install", "--debug", "--locked", "--root", root, *source, cwd=root.parent)
    examples = [block.code for block in blocks(ROOT / "crates/sbst-cli/README.md", "sh")]
    path = f"PATH={root / 'bin'}{os.pathsep}{os.defpath}"
    output("env", path, "bash", "-ec", "".join([*examples, COMPLETE]), cwd=root)


def check_packages(crates: list[Package], home: Path) -> None:
    unpacked = package(crates, home)
    paths = {name: f"path = {json.dumps(str(path))}" for name, path in unpacked.items()}
    patches = home / "patches.toml"
    patches.write_text("".join(f"patch.crates-io.{name}.{path}\n" for name, path in paths.items()))
    versions = {crate["name"]: f'version = "={crate["version"]}"' for crate in crates}
    run_examples(home / "with-packages", crates, versions, f"--config={patches}")
    # Its lock file names the libraries as a registry's. `cargo tree` fits ours to the patches.
    command = unpacked["sbst-cli"]
    shutil.copy(ROOT / "Cargo.lock", command)
    output("cargo", "tree", f"--config={patches}", cwd=command)
    install_and_try(home / "from-package", f"--config={patches}", "--path", command)


def check_git(crates: list[Package], home: Path) -> None:
    commit_working_tree(home / "sbst")
    url = (home / "sbst").as_uri()
    run_examples(home / "with-git", crates, {crate["name"]: f'git = "{url}"' for crate in crates})
    install_and_try(home / "from-git", "--git", url, "sbst-cli")


def main() -> None:
    crates = published()
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        # Cargo caches the packed crates by the target folder's path, so that must be new each time.
        (home / "target").mkdir()
        BUILDS.mkdir(parents=True, exist_ok=True)
        (home / "target/debug").symlink_to(BUILDS)
        os.environ.update(ENVIRONMENT, CARGO_TARGET_DIR=str(home / "target"))
        check_packages(crates, home)
        check_git(crates, home)


if __name__ == "__main__":
    main()
