"""Let a Unix group read one audience's published files, and nobody write them."""

import os
import shutil
import stat
import sys
from pathlib import Path

from scoring.console import warn
from scoring.errors import PorchlightError
from scoring.settings.workspace import SETTINGS_FILE, Workspace


def share(workspace: Workspace, audience: str, *staged: Path) -> None:
    """Set the modes of files and folders before they are swapped in, so readers meet no gap."""
    if (group := workspace.settings.share.get(audience)) is None:
        return
    try:
        for path in (each for top in staged for each in (top, *top.glob("*"))):
            _give(path, group, 0o750 if path.is_dir() else 0o640)
        # These may be passed through but not listed. A folder has only one group.
        mode = 0o710 if len(set(workspace.settings.share.values())) == 1 else 0o711
        for name in ("", "parquet", "report"):
            (folder := workspace.published_path / name).mkdir(exist_ok=True)
            _give(folder, group, mode)
    except (LookupError, PermissionError):
        raise PorchlightError(
            f"{SETTINGS_FILE}, at share.{audience}: '{group}' is not a Unix group that this "
            f"user belongs to, so {audience} was not published. `id -Gn` lists those."
        ) from None


def warn_if_unreachable(workspace: Workspace, audience: str) -> None:
    """The folders above are the user's. Opening them could expose the exports kept there."""
    if audience in workspace.settings.share:
        group_id = workspace.published_path.stat().st_gid
        for folder in workspace.published_path.parents:
            about = folder.stat()
            if not about.st_mode & (stat.S_IXGRP if about.st_gid == group_id else stat.S_IXOTH):
                group = workspace.settings.share[audience]
                warn(
                    f"The group {group} cannot reach its copy through {folder}. Check that your "
                    f"own files there are private, then `chgrp {group}` and `chmod g+x` it."
                )


def copy_access(source: Path, target: Path) -> None:
    if sys.platform != "win32" and source.stat().st_gid != target.stat().st_gid:
        os.chown(target, -1, source.stat().st_gid)
    shutil.copymode(source, target)


def _give(path: Path, group: str, mode: int) -> None:
    shutil.chown(path, group=int(group) if group.isdecimal() else group)
    path.chmod(mode)
