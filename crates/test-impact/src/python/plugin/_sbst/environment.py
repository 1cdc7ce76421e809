"""What every test depends on outside the project's files."""

from __future__ import annotations

import json
import os
import platform
import sys
import zlib
from pathlib import Path

from . import project

VARIABLES = (
    *("PYTEST_ADDOPTS", "PYTEST_DISABLE_PLUGIN_AUTOLOAD", "PYTEST_PLUGINS", "PYTHONDEVMODE"),
    *("PYTHONHASHSEED", "PYTHONOPTIMIZE", "PYTHONUTF8", "PYTHONWARNINGS", "LANG", "LC_ALL", "TZ"),
)


def describe() -> dict[str, str]:
    search_path = os.environ.get("PYTHONPATH", "").replace(project.PLUGIN, "")
    return {
        "the interpreter": f"{sys.version} {sys.platform} {platform.machine()}",
        "what is installed": " ".join(packages()),
        "the variable PYTHONPATH": search_path.replace(project.ROOT[:-1], "."),
        **{f"the variable {name}": os.environ.get(name, "") for name in VARIABLES},
    }


def packages() -> list[str]:
    found = []
    for folder in sys.path:
        for package in Path(folder or ".").glob("*-info"):
            # The files of an editable package are watched, and its version may follow the commit.
            if package.suffix == ".egg-info" or is_editable(package):
                name, listing = package.name.partition("-")[0], package / "entry_points.txt"
                is_versioned = "-packages" in folder and not is_editable(package)
                name = package.name if is_versioned else name
            else:
                name, listing = package.name, package / "RECORD"
            found.append(f"{name} {zlib.crc32(listing.read_bytes()) if listing.exists() else 0}")
    return sorted(found)


def is_editable(package: Path) -> bool:
    origin = package / "direct_url.json"
    return origin.exists() and bool(
        json.loads(origin.read_bytes()).get("dir_info", {}).get("editable")
    )
