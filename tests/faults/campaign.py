"""Kill each job at seeded random points, and fill its disk: `python -m tests.faults.campaign`."""

import argparse
import os
import shutil
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from threading import Lock

from scoring.console import say, show_table, track
from scoring.demo.shelter import write_export
from scoring.errors import DISK_FULL
from tests.faults import child
from tests.faults.jobs import QUICK, Job
from tests.helpers import Space

# Of every 200. A build takes ten times as long as any other job.
KILLS = {
    **{"build": 6, "run": 32, "publish": 30, "train": 36},
    **{"load": 60, "load with a withdrawal": 10, "forget": 10, "restore": 16},
}
_LARGEST_SMALL_DISK = 2**28
_ONE_DISK = Lock()


def make_shelter(root):
    shelter = Space.new(root)
    shelter.set_task("chronic", candidates=["logistic"], **QUICK)
    shelter.score("load", "hifis", write_export(root, seed=1, clients=200, years=3))
    shelter.score("run", "--build")
    return shelter


def fill_disk(job, disk, random):
    """Leave the job less and less room, until it fails for lack of it."""
    room, ballast = random.uniform(2**23, 2**24), disk / "ballast"
    try:
        while room >= 1:
            ballast.unlink(missing_ok=True)
            root = job.fresh(disk / "workspace")
            with ballast.open("wb") as file:
                size = shutil.disk_usage(disk).free - int(room)
                os.posix_fallocate(file.fileno(), 0, size)
            if (ending := child.run(root, job.command)).code:
                is_clear = DISK_FULL in ending.printed and "Traceback" not in ending.printed
                assert is_clear or job.name == "build", ending.printed
                return job.check(root, make_room=ballast.unlink)
            room /= random.uniform(2, 16)
        raise AssertionError("the job succeeds without any room")
    finally:
        ballast.unlink(missing_ok=True)
        shutil.rmtree(disk / "workspace")


def attempt(job, seed, number, disk):
    """Returns the job's name, and what to count."""
    kind, random = "full disks" if disk else "kills", Random(f"{seed} {job.name} {number}")
    try:
        if disk:
            with _ONE_DISK:
                left_new = fill_disk(job, disk, random)
        else:
            with TemporaryDirectory() as folder:
                left_new = job.kill(Path(folder) / "workspace", random)
    except Exception as error:
        say(f"{job.name}, trial {number} of {kind}: {type(error).__name__}: {error}")
        return job.name, [kind, "failures"]
    return job.name, [kind, *(["after a change"] if left_new else [])]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--job", action="append", choices=KILLS, help="only this job")
    parser.add_argument("--small-disk", type=Path, help="an empty file system of 256 MB or less")
    parser.add_argument("--fills", type=int, default=2, help="times to fill it, for each job")
    parser.add_argument("--workers", type=int, default=os.cpu_count())
    options = parser.parse_args()
    if options.small_disk and shutil.disk_usage(options.small_disk).total > _LARGEST_SMALL_DISK:
        parser.error("--small-disk would be filled, so it must be 256 MB or less")

    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
    counts = {name: Counter() for name in options.job or KILLS}
    with TemporaryDirectory() as temporary, ThreadPoolExecutor(options.workers) as workers:
        shelter = make_shelter(Path(temporary) / "shelter")
        jobs = [Job.prepare(name, shelter, Path(temporary) / name) for name in counts]
        list(workers.map(lambda job: job.faultless, jobs))
        trials = [
            workers.submit(attempt, job, options.seed, number, disk)
            for job in jobs
            for disk, times in [
                (options.small_disk, options.fills if options.small_disk else 0),
                (None, round(KILLS[job.name] * options.kills / sum(KILLS.values()))),
            ]
            for number in range(times)
        ]
        for trial in track(trials, "Interrupting jobs", total=len(trials)):
            name, events = trial.result()
            counts[name].update(events)
    counts["all"] = sum(counts.values(), Counter())
    kinds = ["kills", "full disks", "after a change", "failures"]
    show_table(["job", *kinds], [[name, *(counts[name][k] for k in kinds)] for name in counts])
    sys.exit(bool(counts["all"]["failures"]))


if __name__ == "__main__":
    main()
