"""A layout to start from, for a file that no built-in one fits."""

import json
import textwrap
from collections.abc import Mapping, Sequence
from functools import partial

from scoring.load.table import header_key

# A JSON string is a YAML string too, whatever it holds.
_quoted = partial(json.dumps, ensure_ascii=False)
_MOST_HEADERS_SHOWN = 200


def starter_layout(
    headers: Sequence[str],
    known: Mapping[str, Sequence[str]],
    choices: Mapping[str, Sequence[str]],
) -> str:
    """`known` has each field's usual headers, the required field first. Nothing is guessed."""
    by_key = {header_key(header): header for header in headers if header}
    listed = ", ".join(map(_quoted, list(by_key.values())[:_MOST_HEADERS_SHOWN]))
    lines = [
        "Save this as a .yml file, fill in the fields that you have, and give it with --layout.",
        "",
        *textwrap.wrap(f"Its headers: {listed}", 100, initial_indent="# ", subsequent_indent="# "),
        "columns:",
    ]
    for position, (field, names) in enumerate(known.items()):
        if found := [by_key[key] for name in names if (key := header_key(name)) in by_key]:
            lines.append(f"  {field}: {_quoted(found[0])}")
        else:
            lines.append(f"  # {field}: HEADER" if position else f"  {field}: HEADER    # required")
    if choices:
        lines.append("# values:    # phrases in your file's cells; the first match wins")
    for field, values in choices.items():
        lines.append(f"#   {field}: {{{', '.join(f'{value}: [PHRASE]' for value in values)}}}")
    return "\n".join(lines)
