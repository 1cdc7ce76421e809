"""Which files belong to the project, and what they are called in the record."""

from __future__ import annotations

import json
import os
import site
import sys
import time
from os import sep, stat
from os.path import abspath, realpath
from stat import S_ISREG

PLUGIN = os.path.dirname(os.path.dirname(abspath(__file__)))
SCRATCH = os.path.dirname(PLUGIN)
with open(os.path.join(SCRATCH, "settings.json"), encoding="utf-8") as file:
    SETTINGS = json.load(file)
    # File times come from a coarser clock than this process's.
    START = min(os.fstat(file.fileno()).st_mtime, time.time())
ROOT: str = os.path.join(realpath(SETTINGS["root"]), "")
STANDARD_LIBRARY = os.path.join(os.path.dirname(os.__file__), "")

# The fingerprint of the environment stands for what is installed.
PREFIXES = {sys.prefix, sys.base_prefix, site.getuserbase()}
PARTS = ("bin", "lib", "lib64", "share", "Lib", "Scripts", "DLLs")
LIBRARIES = [os.path.join(prefix, part) for prefix in PREFIXES for part in PARTS]
INSTALLED = tuple(
    os.path.join(form(folder), "")
    for folder in (STANDARD_LIBRARY, SCRATCH, *LIBRARIES)
    for form in (abspath, realpath)
    if os.path.isdir(folder) and not ROOT.startswith(os.path.join(form(folder), ""))
)
VOLATILE = ("/proc/", "/sys/", "/dev/", "/run/")
TOOLS_FOLDERS = {
    *(".git", ".hypothesis", ".pytest_cache", ".sbst", "__pycache__"),
    *("dist-packages", "site-packages"),
}

# Even pyfakefs, which searches each module for them, leaves these alone in a tuple.
REAL = (os.stat, os.lstat, os.getcwd)


def require_real_files() -> None:
    """A test that has replaced these may count the calls, so we must make none."""
    if (os.stat, os.lstat, os.getcwd) != REAL:
        raise RuntimeError("the test has replaced a part of the os module")


def is_file(path: str) -> bool:
    try:
        return S_ISREG(REAL[0](path).st_mode)
    except (OSError, ValueError):
        return False


def is_installed(path: str) -> bool:
    return path.startswith(INSTALLED) or "site-packages" in path or "dist-packages" in path


def may_have_module(name: str) -> bool:
    """False only for a module that is loaded, and that is installed or built in."""
    values = getattr(sys.modules.get(name), "__dict__", None)
    if values is None:
        return True
    path = values.get("__file__")
    return not is_installed(path) if isinstance(path, str) else "__path__" in values


def name_of(path: str) -> str | None:
    """A path from the root, an absolute path outside it, or None for a file that does not count."""
    path = abspath(path)
    if not (path + sep).startswith(ROOT):
        path = realpath(path)
    if path.startswith(INSTALLED) or path.startswith(VOLATILE):
        return None
    if (path + sep).startswith(ROOT):
        parts = (path[len(ROOT) :] or ".").split(sep)
        return "/".join(parts) if TOOLS_FOLDERS.isdisjoint(parts) else None
    if not TOOLS_FOLDERS.isdisjoint(path.split(sep)):
        return None
    try:
        status = stat(path)
    except (OSError, ValueError):
        return None
    # A file outside that is younger than this run is one that the tests made.
    return path if S_ISREG(status.st_mode) and status.st_ctime < START else None
