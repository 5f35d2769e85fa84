"""Who has been forgotten, as keyed hashes. It is a file of its own, so no restore can undo it."""

import hmac
import re
import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from pydantic import TypeAdapter, ValidationError

from scoring.errors import PorchlightError
from scoring.settings.workspace import Workspace
from scoring.store.swap import swap_file

LEDGER_FILE = "forgotten.json"
# By key, then by source. A backup from another workspace brings a key of its own.
_Hashes = dict[str, dict[str, set[str]]]
_FORM = TypeAdapter(_Hashes)


@dataclass
class Ledger:
    hashes: _Hashes

    @classmethod
    def of(cls, workspace: Workspace) -> Self:
        path = workspace.warehouse_path.with_name(LEDGER_FILE)
        return cls.parse(path.read_bytes()) if path.exists() else cls({})

    @classmethod
    def parse(cls, content: bytes) -> Self:
        try:
            return cls(_FORM.validate_json(content))
        except ValidationError:
            raise PorchlightError(
                f"warehouse/{LEDGER_FILE} is damaged, so forgotten people could come back. "
                "Put back the one in your latest backup, and forget again anyone since."
            ) from None

    def __bytes__(self) -> bytes:
        return _FORM.dump_json(self.hashes, indent=1)

    def has_any(self, source: str) -> bool:
        return any(source in each for each in self.hashes.values())

    def among(self, source: str, ids: Iterable[str | None]) -> set[str]:
        """Those of the ids that are forgotten."""
        keys = {key: each[source] for key, each in self.hashes.items() if source in each}
        given = set(filter(None, ids)) if keys else set()
        return {each for key in keys for each in given if _hash(key, each) in keys[key]}

    def add(self, source: str, ids: Iterable[str]) -> None:
        key = next(iter(self.hashes), secrets.token_hex(32))
        self.merge(Ledger({key: {source: {_hash(key, each) for each in ids}}}))

    def merge(self, other: "Ledger") -> None:
        for key, sources in other.hashes.items():
            for source, hashes in sources.items():
                self.hashes.setdefault(key, {}).setdefault(source, set()).update(hashes)

    def save(self, workspace: Workspace) -> None:
        path = workspace.warehouse_path.with_name(LEDGER_FILE)
        (staged := path.with_suffix(".tmp")).write_bytes(bytes(self))
        swap_file(staged, path)


def _hash(key: str, text: str) -> str:
    # A spreadsheet turns 007 into 7. Case counts: in Salesforce's ids it tells records apart.
    bare = re.sub(r"^0+(?=\d+$)", "", text)
    return hmac.digest(key.encode(), bare.encode(), "sha256").hex()
