"""A few seeded faults of each kind. campaign.py has many more, and dbt's."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

from scoring.errors import DISK_FULL
from tests.faults import child
from tests.faults.child import Fault
from tests.faults.jobs import Job

HOLD = """
import sys, pathlib
from scoring.store.warehouse import open_warehouse
sys.argv = ["score", "forget", "hifis", "1234"]
with open_warehouse(pathlib.Path("warehouse/porchlight.duckdb")):
    print()
    input()
"""


@pytest.mark.parametrize("name", ["load", "train", "run"])
def test_a_killed_job_leaves_all_whole_and_needs_no_repair(scored_shelter, tmp_path, name):
    job, root = Job.prepare(name, scored_shelter, tmp_path), tmp_path / "killed"
    job.kill(root, Random(name))
    if name == "run":
        # The last swaps are of the Parquet folder, the database and the pages.
        between_swaps = Fault(at_step=job.faultless[0].steps - 4)
        assert child.run(job.fresh(root), job.command, between_swaps).was_killed
        assert job.check(root) == ["parquet", "history", "models"]


@pytest.mark.parametrize(("name", "largest_file"), [("load", 20_000), ("publish", 2**20)])
def test_a_job_without_room_says_so_and_loses_nothing(scored_shelter, tmp_path, name, largest_file):
    job = Job.prepare(name, scored_shelter, tmp_path)
    root = job.fresh(tmp_path / "full")
    ending = child.run(root, job.command, Fault(largest_file=largest_file))
    assert (ending.code, ending.printed) == (1, f"Error: {DISK_FULL}\n")
    assert job.check(root) == []


def test_a_first_command_without_room_leaves_no_broken_warehouse(space):
    assert child.run(space.root, ["score", "status"], Fault(largest_file=5000)).code == 1
    assert "Nothing is loaded" in space.score("status")


def test_of_overlapping_loads_each_is_whole_or_turned_away(space):
    def load(number):
        rows = "".join(f"{number}-{row},2024-03-14\n" for row in range(500))
        path = space.write(f"{number}.csv", f"alert_id,opened_at\n{rows}")
        return child.run(space.root, ["score", "load", "alerts", path.name])

    with ThreadPoolExecutor() as threads:
        endings = list(threads.map(load, range(4)))
    refused = [each for each in endings if each.code]
    assert all("The warehouse is in use by" in each.printed for each in refused)
    loads = space.frame("from raw.loads order by load_id")["load_id"].to_list()
    assert loads and loads == list(range(1, 5 - len(refused)))
    assert space.value("select count(*) from raw.alerts") == 500 * len(loads)


def test_a_second_job_is_told_which_has_the_warehouse(space):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-uc", HOLD], cwd=space.root, **pipes) as holder:
        holder.stdout.readline()
        printed = space.score("run", code=1)
        holder.communicate(b"\n")
    assert f"in use by `score forget` (PID {holder.pid}), since " in printed
    assert len(printed.splitlines()) == 1
