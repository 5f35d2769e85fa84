"""A workspace: the folder with scoring.yml, a dbt project and a private warehouse."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

from pydantic import Field, PositiveInt, field_validator, model_validator

from scoring.errors import PorchlightError, suggest
from scoring.settings.candidates import CandidateEntry
from scoring.settings.tasks import Name, Task
from scoring.settings.yaml_file import Section, read_yaml

SETTINGS_FILE = "scoring.yml"


def check_timezone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        hint = suggest(name, available_timezones())
        raise ValueError(f"'{name}' is not a time zone such as Europe/London. {hint}") from None
    return name


class Shelter(Section):
    """What the hifis and hmis loaders leave out."""

    exclusion_list: str | None = None
    keep_hiv_status: bool = False
    keep_domestic_violence: bool = False


class Settings(Section):
    timezone: str = "UTC"
    max_age_days: PositiveInt = 3
    retain_days: PositiveInt | None = None
    retain_explanation_days: PositiveInt = 7
    retain_flagged_explanation_days: PositiveInt = 90
    shelter: Shelter = Shelter()
    share: dict[Name, str] = Field(default={}, description="A Unix group, by audience")
    presets: dict[str, CandidateEntry] = {}
    tasks: dict[Name, Task] = {}

    _check_timezone = field_validator("timezone")(check_timezone)

    @model_validator(mode="after")
    def _check_shared(self) -> Self:
        audiences = {task.audience for task in self.tasks.values()}
        for name in self.share.keys() - audiences:
            raise ValueError(
                f"share: no task has the audience '{name}'. {suggest(name, audiences)}"
            )
        if self.share and os.name == "nt":
            raise ValueError("share: Windows has no Unix groups. Use its folder permissions")
        return self


@dataclass(frozen=True)
class Workspace:
    root: Path
    settings: Settings

    @classmethod
    def at(cls, root: Path) -> Self:
        return cls(root.resolve(), read_yaml(root / SETTINGS_FILE, Settings))

    @classmethod
    def find(cls, start: Path | None = None) -> Self:
        """The workspace that holds a folder, by default the current one."""
        start = (start or Path.cwd()).resolve(strict=True)
        for folder in (start, *start.parents):
            if (folder / SETTINGS_FILE).is_file():
                return cls.at(folder)
        raise PorchlightError(
            f"There is no {SETTINGS_FILE} here or above. "
            "Change to a workspace, or make one with `score init DIR`."
        )

    @property
    def warehouse_path(self) -> Path:
        return self.root / "warehouse" / "porchlight.duckdb"

    @property
    def published_path(self) -> Path:
        return self.root / "published"

    @property
    def exports_path(self) -> Path:
        return self.root / "exports"

    @property
    def backups_path(self) -> Path:
        return self.root / "backups"

    @property
    def audiences(self) -> set[str]:
        return {task.audience for task in self.settings.tasks.values()}

    def task(self, name: str) -> Task:
        if name not in self.settings.tasks:
            hint = suggest(name, self.settings.tasks)
            raise PorchlightError(f"{SETTINGS_FILE} has no task '{name}'. {hint}")
        return self.settings.tasks[name]

    def task_names(self, chosen: list[str] | None = None) -> list[str]:
        """The chosen tasks, or all of them."""
        for name in chosen or ():
            self.task(name)
        return list(dict.fromkeys(chosen or self.settings.tasks))
