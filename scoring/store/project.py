"""The dbt project that ships with Porchlight, and the files that dbt builds from."""

import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the project inside the package; a checkout has it alongside.
SHIPPED = _PACKAGE / "project" if (_PACKAGE / "project").is_dir() else _PACKAGE.parent
_PARTS = ("dbt_project.yml", "dbt_project", "models_sql", "seeds")


def package_folder(root: Path) -> Path:
    return root / "dbt_packages" / "porchlight"


def fingerprint(root: Path) -> str:
    """A hash of the files that dbt builds from, to tell whether a build is current."""
    digest = hashlib.sha256()
    for project in (root, package_folder(root)):
        for path in project_files(project):
            if "analyses" not in path.relative_to(project).parts:
                digest.update(path.relative_to(root).as_posix().encode() + path.read_bytes())
    # The SQL calls these functions, and an incremental build keeps their old answers.
    for path in sorted((_PACKAGE / "store" / "neighbourhood").glob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def has_edited_alert_sql(root: Path) -> bool:
    """Whether a workspace's copy of the alert features or of a macro is not as it was shipped.

    A checkout has no copy to compare, so it counts as edited.
    """

    def texts(project: Path) -> dict[str, bytes]:
        folders = (
            project / "models_sql" / "features" / "alerts",
            project / "dbt_project" / "macros",
        )
        return {path.name: path.read_bytes() for each in folders for path in each.glob("*.sql")}

    return texts(package_folder(root)) != texts(SHIPPED)


def dbt_variables(root: Path) -> dict[str, Any]:
    """The shipped project's `vars`, with the workspace's own on top."""
    variables: dict[str, Any] = {}
    for project in (SHIPPED, root):
        variables |= yaml.safe_load((project / "dbt_project.yml").read_bytes()).get("vars") or {}
    return variables


def project_files(project: Path) -> Iterator[Path]:
    for part in _PARTS:
        for path in [project / part, *sorted((project / part).rglob("*"))]:
            if path.suffix in {".sql", ".yml", ".yaml", ".csv"} and path.is_file():
                yield path
