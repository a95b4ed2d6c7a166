"""Submit-and-next cycles a second, on Linux: python benchmarks/server --help. See docs/benchmarks.md."""

import argparse
import os
import re
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from campaigns import prepare
from load import run_load
from peer import Pearmut
from sqlalchemy import create_engine, func, select

from mteval.store import tables as t
from mteval.store.database import database_url, open_database

ROOT = Path(__file__).parents[2]
COLUMNS = (
    "Set-up",
    "Items",
    "Annotators",
    "Cycles/s",
    "Median ms",
    "99% ms",
    "CPU ms",
    "Peak MB",
    "Errors",
    "Ratio",
)


@dataclass(frozen=True)
class Case:
    name: str
    items: int
    annotators: int = 20
    finished: float = 0
    ask_again: bool = False
    #: gunicorn's. With none it is ``mteval serve``.
    workers: int = 0


@contextmanager
def serving(location, workers, log):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    gunicorn = f"gunicorn -c deploy/gunicorn.conf.py -w {workers} -b 127.0.0.1:{port} app:app"
    command = [sys.executable, "-m", *(gunicorn if workers else f"mteval serve --port {port}").split()]
    environment = {**os.environ, "MTEVAL_DB": str(location)}
    with log.open("w") as file, subprocess.Popen(command, cwd=ROOT, env=environment, stderr=file) as server:
        try:
            while not _is_ready(port):
                if server.poll() is not None:
                    sys.exit(f"The server did not start:\n{log.read_text()}")
                time.sleep(0.1)
            yield server.pid, port
        finally:
            server.terminate()


def _is_ready(port):
    try:
        with urllib.request.urlopen(f"http://127.0.0.1:{port}/readyz", timeout=30):
            return True
    except OSError:
        return False


def usage(pid):
    """CPU seconds and peak megabytes of a server and its workers. PostgreSQL's own are not counted."""
    seconds = megabytes = 0
    for each in (pid, *Path(f"/proc/{pid}/task/{pid}/children").read_text().split()):
        ticks = Path(f"/proc/{each}/stat").read_text().rpartition(")")[2].split()[11:13]
        seconds += sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")
        megabytes += int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{each}/status").read_text())[1]) * 1024e-6
    return seconds, megabytes


def judgments(location):
    with open_database(location) as database, database.read() as connection:
        return connection.scalar(select(func.count()).select_from(t.judgment))


def measure(case, location, seconds, folder, against=None):
    """Print the case's row, and return its rate. ``against`` names another rate, and gives it."""
    tokens = prepare(location, case.items, case.annotators, case.finished)
    before = judgments(location)
    os.sync()
    with serving(location, case.workers, folder / "server.log") as (pid, port):
        started, _ = usage(pid)
        load = run_load(port, tokens, seconds, case.ask_again)
        ended, megabytes = usage(pid)
    if not load.latencies:
        sys.exit(f"{case.name}: no cycle ended in {seconds:g} seconds. Errors: {load.errors[:3]}")
    lost = len(load.latencies) - (judgments(location) - before)
    show(
        *(case.name, f"{case.items:,}", case.annotators, f"{load.rate:,.0f}"),
        *(f"{load.milliseconds(quantile):.0f}" for quantile in (0.5, 0.99)),
        *(f"{1000 * (ended - started) / len(load.latencies):.2f}", f"{megabytes:.0f}", len(load.errors)),
        f"{load.rate / against[1]:.2f} × {against[0]}" if against else "",
    )
    if load.errors or lost:
        sys.exit(f"Acknowledged but not stored: {lost}. Errors: {load.errors[:3]}")
    return load.rate


@contextmanager
def scratch_postgresql(server):
    url, name = database_url(server), f"mteval_benchmark_{os.getpid()}"
    with create_engine(url, isolation_level="AUTOCOMMIT").connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name}")
        try:
            yield url.set(database=name).render_as_string(hide_password=False)
        finally:
            connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")


def show(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def compare(options, folder, peer):
    def ours(case, against=None):
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            return measure(case, Path(scratch) / "mteval.db", options.seconds, folder, against)

    small, usual, large = options.items
    for items in (small, usual):
        against = None
        if peer:
            run = peer.run(items, options.seconds)
            show(
                "Pearmut",
                f"{items:,}",
                20,
                f"{run.rate:.0f}",
                f"{run.median_milliseconds:.0f}",
                "",
                "",
                "",
                run.errors,
                "",
            )
            against = ("Pearmut", run.rate)
        rate = ours(Case("mteval serve", items), against)
        ours(Case("mteval serve, two requests a cycle", items, ask_again=True), against)
    base = (f"mteval serve at {usual:,}", rate)
    ours(Case("mteval serve", large), base)
    ours(Case("mteval serve, 90% finished", large, finished=0.9), base)
    ours(Case("mteval serve, all arriving at once", usual, annotators=200), base)
    ours(Case("gunicorn, 2 workers, SQLite", usual, workers=2), base)
    if options.postgresql:
        for case in (
            Case("gunicorn, 2 workers, PostgreSQL", usual, workers=2),
            Case("gunicorn, 2 workers, PostgreSQL, all arriving at once", usual, annotators=200, workers=2),
            Case("gunicorn, 2 workers, PostgreSQL, 90% finished", large, finished=0.9, workers=2),
        ):
            with scratch_postgresql(options.postgresql) as location:
                measure(case, location, options.seconds, folder, base)


def main():
    parser = argparse.ArgumentParser(prog="python benchmarks/server", description=__doc__)
    parser.add_argument("--items", type=int, nargs=3, default=(1_000, 20_000, 200_000), metavar="N")
    parser.add_argument("--seconds", type=float, default=20, help="of load in each case")
    parser.add_argument("--pearmut", type=Path, metavar="RUNNER", help="see peer.py")
    parser.add_argument("--pearmut-python", default="python3.12", metavar="PROGRAM")
    parser.add_argument("--postgresql", metavar="URL", help="a server on which it may make a database")
    parser.add_argument("--scratch", type=Path, help="a folder on the disk to measure; it keeps Pearmut")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = (options.scratch or Path(temporary)).resolve()
        folder.mkdir(exist_ok=True)
        peer = options.pearmut and Pearmut(options.pearmut, options.pearmut_python, folder)
        print(f"{os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f}\n")
        show(*COLUMNS)
        show(*["---"] * len(COLUMNS))
        compare(options, folder, peer)


main()
