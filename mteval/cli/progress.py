"""Progress on standard error, for work that turns out to be long."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

from mteval.cli.output import printable

#: Seconds before the first line, and between lines.
_ON_SCREEN, _IN_A_LOG = (2, 0.1), (5, 5)


@contextmanager
def showing_progress() -> Iterator[Callable[[str, int, int], None]]:
    """On a screen it rewrites one line. In a log it adds a line now and then."""
    on_screen = sys.stderr.isatty()
    quiet, pause = _ON_SCREEN if on_screen else _IN_A_LOG
    due, width = time.monotonic() + quiet, 0

    def show(task: str, done: int, total: int) -> None:
        nonlocal due, width
        if time.monotonic() < due:
            return
        due = time.monotonic() + pause
        line = printable(f"{task}: {done / total:.0%} done" if total > 1 else f"{task}...")
        width = max(width, len(line))
        click.echo(f"\r{line:{width}}" if on_screen else line, nl=not on_screen, err=True)

    try:
        yield show
    finally:
        if on_screen and width:
            click.echo(f"\r{'':{width}}\r", nl=False, err=True)
