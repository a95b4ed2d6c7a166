"""Which cores gunicorn's workers, and the processes that they start, may use."""

import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from mteval.web.console.background.child_process import call_in_child
from tests.support.programs import ROOT, children_of, installed, running
from tests.support.traffic import wait_until

CORES = os.sched_getaffinity(0) if sys.platform == "linux" else set()
pytestmark = pytest.mark.skipif(len(CORES) < 2, reason="This test needs Linux and two cores.")


@contextmanager
def gunicorn(folder, cores, workers):
    """deploy/'s settings, with an application that starts at once. Yields each worker's cores by its id."""
    command = [installed("taskset", "util-linux"), "-c", ",".join(map(str, cores)), sys.executable]
    command += ["-m", "gunicorn", "-c", ROOT / "deploy/gunicorn.conf.py", "-b", "127.0.0.1:0"]
    command += ["wsgiref.simple_server:demo_app"]
    with running(command, folder / "log", env={**os.environ, "WEB_CONCURRENCY": str(workers)}) as server:

        def working():
            found = {}
            for pid in children_of(server):
                # A worker waits for requests only after it has been bound.
                with suppress(FileNotFoundError, ProcessLookupError):
                    if any("eventpoll" in str(each.readlink()) for each in Path(f"/proc/{pid}/fd").iterdir()):
                        found[pid] = sorted(os.sched_getaffinity(pid))
            return found

        wait_until(lambda: len(working()) == workers)
        yield working


def test_each_worker_has_its_own_core_and_hands_it_to_its_successor(tmp_path):
    first, second = sorted(CORES)[:2]
    with gunicorn(tmp_path, [first, second], workers=2) as working:
        before = working()
        assert sorted(before.values()) == [[first], [second]]
        killed = max(before, key=before.get)
        os.kill(killed, signal.SIGKILL)
        wait_until(lambda: len(working().keys() - {killed}) == 2)
        assert sorted(working().values()) == [[first], [second]]


@pytest.mark.parametrize("workers", [1, 3])
def test_any_other_number_of_workers_is_left_free(tmp_path, workers):
    cores = sorted(CORES)[:2]
    with gunicorn(tmp_path, cores, workers) as working:
        assert list(working().values()) == [cores] * workers


def own_cores(_database):
    return os.sched_getaffinity(0)


def test_a_bound_workers_report_may_use_every_core(sqlite):
    with ThreadPoolExecutor(1, initializer=os.sched_setaffinity, initargs=(0, {min(CORES)})) as bound:
        assert bound.submit(own_cores, sqlite).result() == {min(CORES)}
        assert bound.submit(call_in_child, own_cores, sqlite).result() == CORES
