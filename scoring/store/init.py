"""Make a new workspace."""

import re
import shutil
from pathlib import Path

from scoring.errors import PorchlightError
from scoring.settings.workspace import SETTINGS_FILE, check_timezone
from scoring.store.package import install_package
from scoring.store.project import SHIPPED

_TEMPLATE = Path(__file__).with_name("workspace_template")


def init_workspace(root: Path, *, timezone: str) -> None:
    try:
        check_timezone(timezone)
    except ValueError as error:
        raise PorchlightError(str(error)) from None
    for name in (SETTINGS_FILE, "dbt_project.yml", "profiles.yml"):
        if (root / name).exists():
            raise PorchlightError(f"{root / name} already exists. Choose a new folder.")

    for folder in ("features", "labels", "marts"):
        (root / "models_sql" / folder).mkdir(parents=True, exist_ok=True)
    shutil.copyfile(_TEMPLATE / "dbt_project.yml", root / "dbt_project.yml")
    shutil.copyfile(SHIPPED / "profiles.yml", root / "profiles.yml")
    with (root / ".gitignore").open("a", encoding="utf-8") as ignored:
        ignored.write((_TEMPLATE / "gitignore").read_text(encoding="utf-8"))
    install_package(root)
    settings = (SHIPPED / SETTINGS_FILE).read_text(encoding="utf-8")
    settings = re.sub(r"(?m)^timezone: \S+", f"timezone: {timezone}", settings)
    (root / SETTINGS_FILE).write_text(settings, encoding="utf-8")
