"""A workspace's copy of the shipped dbt project, kept in step with the installed Porchlight."""

import hashlib
import json
import re
import shutil
from pathlib import Path

from scoring.console import say, warn
from scoring.store.project import SHIPPED, package_folder, project_files

# What each file held when it was copied, which tells an upgrade from a user's edit.
_RECORD = "installed.json"


def install_package(root: Path) -> None:
    """Copy the files that have changed since the last time. A user's edit is never lost."""
    package, before, now = package_folder(root), _installed(root), _shipped()
    for name in sorted(before.keys() | now.keys()):
        copy = package / name
        if before.get(name) == now.get(name) and copy.exists():
            continue
        if copy.exists() and _digest(copy) not in {before.get(name), now.get(name)}:
            kept = copy.replace(copy.with_name(f"{copy.name}.edited-{_digest(copy)[:8]}"))
            warn(f"You edited {name}, which the upgrade replaces. Your version is {kept}.")
        if name in now:
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(SHIPPED / name, staged := copy.with_name(f"{copy.name}.new"))
            staged.replace(copy)
        else:
            copy.unlink(missing_ok=True)
    (staged := package / f"{_RECORD}.new").write_text(json.dumps(now, indent=0), encoding="utf-8")
    staged.replace(package / _RECORD)


def is_outdated(root: Path) -> bool:
    """Whether Porchlight was upgraded since the workspace last ran."""
    # Matched, not parsed: a mistake in this file is dbt's to report.
    is_checkout = re.search(rb"(?m)^name: porchlight\b", (root / "dbt_project.yml").read_bytes())
    return not is_checkout and _installed(root) != _shipped()


def refresh_package(root: Path) -> None:
    """Call it while holding the warehouse, so that no build is reading the files."""
    if is_outdated(root):
        install_package(root)
        say("Refreshed dbt_packages/porchlight from the installed Porchlight.")


def _installed(root: Path) -> dict[str, str]:
    record = package_folder(root) / _RECORD
    return json.loads(record.read_bytes()) if record.exists() else {}


def _shipped() -> dict[str, str]:
    return {path.relative_to(SHIPPED).as_posix(): _digest(path) for path in project_files(SHIPPED)}


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
