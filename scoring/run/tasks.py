"""Run one job over several tasks, so that a task's failure never stops the others."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from scoring.console import say, warn
from scoring.errors import NotReadyError, PorchlightError
from scoring.settings.workspace import Workspace
from scoring.store.builds import require_current_build, run_dbt
from scoring.store.catalog import Catalog, read_catalog
from scoring.store.package import is_outdated, refresh_package
from scoring.store.task_data import TaskData
from scoring.store.warehouse import Warehouse, open_warehouse


@dataclass(frozen=True)
class Built:
    """An open warehouse whose tables match its loads and its SQL."""

    workspace: Workspace
    warehouse: Warehouse
    catalog: Catalog

    def task(self, name: str) -> TaskData:
        return TaskData.open(self.workspace, self.warehouse, self.catalog, name)

    def for_each_task(
        self, names: Sequence[str], job: Callable[[TaskData], None]
    ) -> dict[str, Exception]:
        """Returns what stopped each task that was skipped or failed."""
        stopped: dict[str, Exception] = {}
        for name in names:
            try:
                job(self.task(name))
            except NotReadyError as error:
                say(f"{name}: skipped, because {error}.")
                stopped[name] = error
            except Exception as error:
                kind = "" if isinstance(error, PorchlightError) else f"{type(error).__name__}: "
                warn(f"{name}: failed. {kind}{error}")
                stopped[name] = error
        return stopped


@contextmanager
def open_built(workspace: Workspace) -> Iterator[Built]:
    if is_outdated(workspace.root):
        with open_warehouse(workspace.warehouse_path):
            refresh_package(workspace.root)
        # The first night after an upgrade, dbt has built from the old files.
        run_dbt(workspace.root, "build")
    with open_warehouse(workspace.warehouse_path) as warehouse:
        require_current_build(workspace.root, warehouse)
        yield Built(workspace, warehouse, read_catalog(warehouse))


@contextmanager
def open_task(workspace: Workspace, name: str) -> Iterator[TaskData]:
    """For a job on one task. A mistyped name is reported before the warehouse is opened."""
    workspace.task(name)
    with open_built(workspace) as built:
        yield built.task(name)


def has_failures(stopped: dict[str, Exception]) -> bool:
    return not all(isinstance(error, NotReadyError) for error in stopped.values())
