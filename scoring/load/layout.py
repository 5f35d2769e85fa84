"""Layouts: which of a file's columns holds each field, and what its phrases mean."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, ClassVar, Generic, Literal, Self, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from scoring.errors import PorchlightError, suggest
from scoring.load.large_text import is_large_text, read_large_text
from scoring.load.starter import starter_layout
from scoring.load.table import Table, UnknownHeadersError, read_table
from scoring.settings.workspace import check_timezone
from scoring.settings.yaml_file import Section, read_yaml

_BUILT_IN = Path(__file__).with_name("layouts")


def _as_list(value: Any) -> Any:
    texts = value if isinstance(value, list) else [value]
    if any(isinstance(text, bool) for text in texts):
        raise ValueError("put yes, no, true and false in quotes")
    return texts


DateOrder = Literal["dmy", "mdy", "ymd"]
Texts = Annotated[
    list[Annotated[str, Field(pattern=r"\S")]], Field(min_length=1), BeforeValidator(_as_list)
]


class Layout(Section):
    """Each source extends this with its fields. The first field is the one that is required."""

    FIELDS: ClassVar[tuple[str, ...]] = ()
    CHOICES: ClassVar[dict[str, tuple[str, ...]]] = {}

    columns: dict[str, Texts] = Field(default={}, description="The first filled one is used")
    optional: list[str] = Field(default=[], description="Fields whose columns may be absent")
    keep: dict[str, Texts] = Field(default={}, description="Whole cells, by column")
    values: dict[str, dict[str, Texts]] = Field(default={}, description="Phrases, by value")
    date_order: DateOrder | None = None
    usual_date_order: DateOrder | None = Field(default=None, description="Yields to the dates")
    timezone: Annotated[str, AfterValidator(check_timezone)] | None = None
    sheet: str | None = None
    max_set_aside: Annotated[float, Field(ge=0, le=1)] = 0.05

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        for field in (*self.columns, *self.optional):
            if field not in self.FIELDS:
                raise ValueError(f"'{field}' is not a field. {suggest(field, self.FIELDS)}")
        if self.columns and self.FIELDS[0] not in self.columns.keys() - set(self.optional):
            raise ValueError(f"`columns` must map {self.FIELDS[0]}, and it cannot be optional")
        for field, phrases in self.values.items():
            if field not in self.CHOICES:
                raise ValueError(f"'{field}' takes no `values`. {suggest(field, self.CHOICES)}")
            for value in phrases.keys() - set(self.CHOICES[field]):
                hint = suggest(value, self.CHOICES[field])
                raise ValueError(f"'{value}' is not a value of {field}. {hint}")
        return self

    @property
    def headers(self) -> list[str]:
        return [*self.keep, *(name for names in self.columns.values() for name in names)]

    def found_in(self, table: Table) -> list[str]:
        return [field for field, names in self.columns.items() if any(map(table.has, names))]

    def missing_from(self, table: Table) -> list[str]:
        present = {*self.found_in(table), *self.optional}
        absent = [names[0] for field, names in self.columns.items() if field not in present]
        return absent + [name for name in self.keep if not table.has(name)]


LayoutType = TypeVar("LayoutType", bound=Layout)


@dataclass(frozen=True)
class Match(Generic[LayoutType]):
    name: str
    layout: LayoutType
    table: Table
    later_blocks: Iterator[Table]  # empty, unless the file is large and read `in_blocks`


def built_in_layouts(source: str, model: type[LayoutType]) -> dict[str, LayoutType]:
    return {
        path.stem: read_yaml(path, model) for path in sorted((_BUILT_IN / source).glob("*.yml"))
    }


def match_layout(
    path: Path,
    source: str,
    model: type[LayoutType],
    chosen: str | None,
    options: Mapping[str, str],
    *,
    in_blocks: bool = False,
) -> Match[LayoutType]:
    """Read a file with the chosen layout, or with the built-in one that fits it best."""
    candidates = built_in_layouts(source, model)
    changes: dict[str, Any] = {}
    if chosen in candidates:
        candidates = {chosen: candidates[chosen]}
    elif chosen is not None:
        if not Path(chosen).is_file():
            hint = suggest(chosen, candidates)
            raise PorchlightError(f"'{chosen}' is neither a file nor a built-in layout. {hint}")
        own = read_yaml(Path(chosen), model)
        if own.columns:
            candidates = {Path(chosen).name: own}
        else:
            changes = {key: getattr(own, key) for key in own.model_fields_set - {"columns"}}
    for option in options.keys() - model.model_fields.keys():
        raise PorchlightError(f"--{option.replace('_', '-')} does not apply to {source}.")
    candidates = {
        name: _changed(each, changes | dict(options)) for name, each in candidates.items()
    }

    is_named = bool(chosen) and not changes
    headers = [header for each in candidates.values() for header in each.headers]
    try:
        if in_blocks and is_large_text(path):
            tables = read_large_text(path, headers)
        else:
            tables = iter([read_table(path, headers, sheet=next(iter(candidates.values())).sheet)])
        table = next(tables)
    except UnknownHeadersError as error:
        if is_named or not error.headers:
            raise
        starter = _starter(error.headers, model, candidates)
        raise PorchlightError(f"{path.name} fits no built-in layout. {starter}") from None

    def fit(name: str) -> tuple[bool, int]:
        return not candidates[name].missing_from(table), len(candidates[name].found_in(table))

    name = max(candidates, key=fit)
    if missing := candidates[name].missing_from(table):
        hint = suggest(missing[0], filter(None, table.parts[0].headers))
        raise PorchlightError(
            f"{path.name} has no column '{missing[0]}', which the layout {name} needs. {hint}"
            if is_named
            else f"{path.name} fits no built-in layout. The nearest, {name}, needs a column "
            f"'{missing[0]}'. {_starter(table.parts[0].headers, model, candidates)}"
        )
    label = f"{name} with {Path(chosen).name}" if chosen and changes else name
    return Match(label, candidates[name], table, tables)


def _starter(headers: list[str], model: type[Layout], layouts: Mapping[str, Layout]) -> str:
    known = {
        field: [name for each in layouts.values() for name in each.columns.get(field, [])]
        for field in model.FIELDS
    }
    return starter_layout(headers, known, model.CHOICES)


def _changed(layout: LayoutType, changes: dict[str, Any]) -> LayoutType:
    """Added phrases are tried before the layout's own."""
    values = dict(layout.values)
    for field, added in changes.get("values", {}).items():
        own = values.get(field, {})
        values[field] = {value: added.get(value, []) + own.get(value, []) for value in added | own}
    return layout.model_copy(update=changes | {"values": values})
