"""Read a YAML file into a checked model, with errors that name the key."""

from collections.abc import Hashable
from pathlib import Path
from typing import Any, TypeVar

import yaml
from charset_normalizer import from_bytes
from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from scoring.errors import PorchlightError, suggest


class Section(BaseModel):
    """A block of a settings file. An unknown key is a mistake, never ignored."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, data: Any) -> Any:
        for key in data if isinstance(data, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(f"'{key}' is not a setting. {suggest(str(key), cls.model_fields)}")
        return data


class _UniqueKeyLoader(yaml.CSafeLoader):
    """YAML keeps only the last of two equal keys, which would silently drop a setting."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.MarkedYAMLError(
                        problem=f"'{key.value}' is given twice", problem_mark=key.start_mark
                    )
                seen.add(key.value)
        return super().construct_mapping(node, deep)


SectionType = TypeVar("SectionType", bound=Section)


def decode(data: bytes) -> str | None:
    """Text as editors and spreadsheets save it, or None where the bytes are not text."""
    matches = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0)
    # Left to its own ranking, the library sometimes reads valid UTF-8 as Windows-1252.
    best = next((match for match in matches if match.encoding == "utf_8"), matches.best())
    return None if best is None else str(best)


def read_yaml(path: Path, model: type[SectionType]) -> SectionType:
    text = decode(path.read_bytes())
    if text is None:
        raise PorchlightError(f"{path} is not a text file. Save it as UTF-8.")
    try:
        return model.model_validate(yaml.load(text, _UniqueKeyLoader) or {})
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        line = f", line {mark.line + 1}" if mark else ""
        problem = getattr(error, "problem", error)
        raise PorchlightError(f"{path}{line} is not valid YAML: {problem}.") from None
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(str(part) for part in first["loc"])
        problem = first["msg"].removeprefix("Value error, ")
        raise PorchlightError(f"{path}{', at ' if key else ''}{key}: {problem}") from None
