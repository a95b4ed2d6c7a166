"""Timing whole programs, for the benchmarks in this folder. Needs a Unix, for a child's peak memory."""

import compileall
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

PROJECT = Path(__file__).resolve().parents[1]


class Cost(NamedTuple):
    seconds: float
    cpu: float
    mebibytes: float

    def __str__(self) -> str:
        return f"{self.seconds:6.1f} s, {self.cpu:6.2f} s CPU, {self.mebibytes:5.0f} MiB"

    def against(self, other: "Cost") -> str:
        ratios = (own / theirs for own, theirs in zip(self, other, strict=True))
        return "{:.2f} times the time, {:.2f} the CPU, {:.2f} the memory".format(*ratios)


def compiled(code: Path = PROJECT) -> Path:
    """Installing compiles a package, so no timed run should have to."""
    compileall.compile_dir(code / "mteval", quiet=1)
    return code


def release(revision: str, folder: Path) -> Path:
    """An earlier commit's code, unpacked into ``folder``."""
    archive = subprocess.check_output(
        ["git", "archive", "--prefix=release/", revision, "mteval"], cwd=PROJECT
    )
    subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
    return compiled(folder / "release")


def run(folder: Path, *arguments: str, code: Path = PROJECT, python: str = sys.executable) -> Cost:
    """Run Python in ``folder``, with the mteval of ``code``. Its standard output goes to the file "output".

    A child's peak memory starts from its parent's, so the caller should stay small.
    """
    start, environment = time.perf_counter(), {**os.environ, "PYTHONPATH": str(code)}
    with (folder / "output").open("w") as output, (folder / "errors").open("w") as errors:
        child = subprocess.Popen(
            [python, *arguments], cwd=folder, env=environment, stdout=output, stderr=errors
        )
    with ThreadPoolExecutor(1) as thread:
        together = thread.submit(_most_with_children, child.pid)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
    if status:
        sys.exit(f"Failed: {' '.join(arguments)}\n{(folder / 'errors').read_text()}")
    peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(seconds, usage.ru_utime + usage.ru_stime, max(peak, together.result()))


def _most_with_children(pid: int) -> float:
    """In MiB, on Linux. The system's own peak is that of the largest process, and not their sum."""
    most = 0
    while (process := Path(f"/proc/{pid}")).exists():
        with suppress(OSError):
            pids = [
                pid,
                *(each for file in process.glob("task/*/children") for each in file.read_text().split()),
            ]
            most = max(most, sum(int(Path(f"/proc/{each}/statm").read_text().split()[1]) for each in pids))
        time.sleep(0.05)
    return most * os.sysconf("SC_PAGE_SIZE") / 2**20


def median(costs: list[Cost]) -> Cost:
    return Cost(*(sorted(each)[len(each) // 2] for each in zip(*costs, strict=True)))
