from dataclasses import dataclass
from pathlib import Path

import duckdb
import pytest

from scoring.errors import PorchlightError
from scoring.load.load import load_source
from scoring.settings.workspace import Settings, Workspace
from scoring.store import schema
from scoring.store.warehouse import Warehouse

RAW_TABLES = ("alerts", "weather", "loads", "set_aside")


@dataclass
class Loader:
    """Loads text or bytes as a file, into a warehouse in memory."""

    folder: Path
    warehouse: Warehouse
    timezone: str = "UTC"

    def load(self, source, content, *, layout=None, **options):
        path = self.folder / "export.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        if layout and ":" in layout:
            (self.folder / "layout.yml").write_text(layout, encoding="utf-8")
            layout = str(self.folder / "layout.yml")
        workspace = Workspace(self.folder, Settings(timezone=self.timezone))
        return load_source(workspace, self.warehouse, source, path, layout=layout, **options)

    def refusal(self, source, content, **options):
        """The message of a load that must fail and change nothing."""
        before = [self.rows(f"from raw.{table}") for table in RAW_TABLES]
        with pytest.raises(PorchlightError) as error:
            self.load(source, content, **options)
        assert [self.rows(f"from raw.{table}") for table in RAW_TABLES] == before
        return str(error.value)

    def rows(self, sql):
        return self.warehouse.frame(f"{sql} order by all").rows()

    def alerts(self, column):
        """One column, in order of id."""
        return [row[1] for row in self.rows(f"select alert_id, {column} from raw.alerts")]

    def clear(self):
        self.warehouse.execute(";".join(f"delete from raw.{table}" for table in RAW_TABLES))


@pytest.fixture
def loader(tmp_path):
    with duckdb.connect() as connection:
        schema.prepare(connection)
        yield Loader(tmp_path, Warehouse(connection))
