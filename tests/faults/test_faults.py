"""A few seeded faults of each kind. campaign.py has many more, and dbt's."""

from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

from scoring.errors import DISK_FULL
from tests.faults import child, state
from tests.faults.child import Fault
from tests.faults.jobs import Job


@pytest.fixture(scope="module", params=["load", "run"])
def job(request, scored_shelter, tmp_path_factory):
    return Job.prepare(request.param, scored_shelter, tmp_path_factory.mktemp("job"))


def test_a_killed_job_leaves_all_whole_and_needs_no_repair(job, tmp_path):
    job.kill(tmp_path / "killed", Random(job.name))


def test_a_kill_between_the_last_steps_leaves_each_part_old_or_new(job, tmp_path):
    # A run's last steps swap the Parquet folder, the database and the pages.
    cases = {"load": (0, ["loads"]), "run": (4, ["parquet", "history", "models"])}
    steps_left, new = cases[job.name]
    root, fault = job.fresh(tmp_path / "killed"), Fault(at_step=job.faultless[0].steps - steps_left)
    assert child.run(root, job.command, fault).was_killed
    assert job.check(root) == new


def test_a_job_without_room_says_so_and_loses_nothing(job, tmp_path):
    root = job.fresh(tmp_path / "full")
    ending = child.run(root, job.command, Fault(largest_file=100))
    assert ending.code == 1 and ending.printed.endswith(f"Error: {DISK_FULL}\n")
    assert not set(job.check(root)) & {"loads", *state.PUBLISHED}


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
