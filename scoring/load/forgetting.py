"""Forget people on request, and keep them out of later loads."""

import re
from collections.abc import Collection

import polars as pl

from scoring.errors import PorchlightError, suggest
from scoring.load.fields import clean_text, parse_id
from scoring.load.load import SOURCES
from scoring.load.snapshot import remove_people
from scoring.settings.workspace import Workspace
from scoring.store.forget import stored_ids
from scoring.store.ledger import Ledger
from scoring.store.schema import entity_sources
from scoring.store.warehouse import Warehouse


def forget_on_request(
    workspace: Workspace, warehouse: Warehouse, source: str, typed: Collection[str], *, force: bool
) -> list[str]:
    """Returns what to tell the user. No message quotes an id, since a log would keep it."""
    if source not in entity_sources():
        hint = suggest(source, entity_sources())
        raise PorchlightError(f"'{source}' is not a source of people. {hint}")
    cells = pl.lit(pl.Series(list(typed), dtype=pl.String))
    ids = pl.select(parse_id(clean_text(cells))).to_series().to_list()
    if None in ids:
        raise PorchlightError("An id is empty, so nobody was forgotten.")
    stored = stored_ids(warehouse, source)
    _check_stable(source, ids, stored)

    ledger = Ledger.of(workspace)
    known = ledger.among(source, ids)
    ledger.add(source, ids)
    found = ledger.among(source, stored)
    (present := Ledger({})).add(source, found)
    if not force and (unknown := set(ids) - known - present.among(source, ids)):
        place = min(map(ids.index, unknown)) + 1
        raise PorchlightError(
            f"{source} does not hold {'this id' if len(ids) == 1 else f'id number {place}'}, so "
            "nobody was forgotten. Check it, or use --force to keep it out of later loads."
        )
    (asked := Ledger({})).add(source, ids)
    if not force and len(asked.among(source, stored)) > len(set(ids)):
        raise PorchlightError(
            f"{source} holds ids that differ from this only in leading zeros, so nobody was "
            "forgotten. If they are one person, use --force. If not, give them distinct ids."
        )
    # First, so that if this is interrupted, the next load finishes it.
    ledger.save(workspace)
    remarks = remove_people(workspace, warehouse, source, found, erase=True) if found else []
    return [
        f"Erased from {source}: {len(found):,}. Later loads and restores leave them out.",
        *remarks,
        *_beyond_reach(workspace),
    ]


def _check_stable(source: str, ids: list[str], stored: set[str]) -> None:
    if pattern := SOURCES[source].made_ids:
        is_made = re.compile(pattern).fullmatch
        if any(map(is_made, ids)) or (stored and all(map(is_made, stored))):
            raise PorchlightError(
                f"These rows of {source} came without ids, so a later file could bring the person "
                "back under another. Take their rows out of the export, load it into a new "
                "workspace, and delete this one. Export ids if you can."
            )


def _beyond_reach(workspace: Workspace) -> list[str]:
    files = [
        f"  {path.relative_to(workspace.root)}"
        for folder in (workspace.exports_path, workspace.backups_path)
        for path in sorted(folder.rglob("*"))
        if path.is_file()
    ]
    rest = "the files that you loaded, and any export, backup or copy kept elsewhere"
    if files:
        return ["These may still hold them. Delete or replace each:", *files, f"So may {rest}."]
    return [f"Not touched: {rest}."]
