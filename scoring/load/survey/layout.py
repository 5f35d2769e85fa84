"""A questionnaire's layout: what its columns are for, and what their codes mean."""

from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from scoring.errors import PorchlightError
from scoring.load.layout import Texts
from scoring.settings.yaml_file import Section, read_yaml

EVERY_COLUMN = "*"


def _by_column(codes: Any) -> Any:
    return codes if isinstance(codes, dict) else {EVERY_COLUMN: codes}


def _as_mapping(column: Any) -> Any:
    return column if isinstance(column, dict) else {"column": column}


class Target(Section):
    column: str
    positive: Texts
    negative: Texts


class Shared(Section):
    """Where another file holds one of the training questions."""

    column: str
    codes: dict[str, str] = Field(default={}, description="Its codes, to the training file's")


class SurveyLayout(Section):
    id: str | None = None
    target: Target | None = None
    labels: str | None = Field(default=None, description="A file of question and value labels")
    exclude: list[str] = Field(default=[])
    include: list[str] = Field(default=[], description="Inputs, whatever they look like")
    ideation: list[str] = Field(default=[])
    audit: list[str] = Field(default=[])
    missing: Annotated[dict[str, Texts], BeforeValidator(_by_column)] = Field(default={})
    always_flag: dict[str, Texts] = Field(default={})
    does_not_flag: dict[str, Texts] = Field(default={}, description="Their other answers")
    questions: dict[str, Annotated[Shared, BeforeValidator(_as_mapping)]] = Field(default={})
    sheet: str | None = None

    @model_validator(mode="after")
    def _check_one_use_each(self) -> Self:
        uses: dict[str, str] = {}
        for key in ("exclude", "include", "ideation", "audit"):
            for name in getattr(self, key):
                if uses.setdefault(name.casefold(), key) != key:
                    raise ValueError(f"'{name}' is under both {uses[name.casefold()]} and {key}")
        return self

    @property
    def headers(self) -> list[str]:
        """Every column that it names."""
        return [
            *filter(None, [self.id, self.target.column if self.target else None]),
            *(*self.exclude, *self.include, *self.ideation, *self.audit, *self.always_flag),
            *(name for name in self.missing if name != EVERY_COLUMN),
            *(each.column for each in self.questions.values()),
        ]


def read_layout(chosen: str | None) -> SurveyLayout:
    if chosen is None:
        return SurveyLayout()
    if not (path := Path(chosen)).is_file():
        raise PorchlightError(f"There is no layout file '{chosen}'. See docs/screening.md.")
    layout = read_yaml(path, SurveyLayout)
    return layout.model_copy(update={"labels": layout.labels and str(path.parent / layout.labels)})
