"""Progress on standard error, for someone who watches a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr

from mteval.cli.output import printable
from mteval.cli.streams import guarded, unguarded


@contextmanager
def showing_progress() -> Iterator[Callable[[str, int, int], None]]:
    """One line, which is wiped at the end. A step that cannot be counted gets a bar that only pulses."""
    if not sys.stderr.isatty():
        yield lambda *_: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
    console = Console(file=unguarded(sys.stderr))
    progress = Progress(*columns, console=console, transient=True, redirect_stdout=False)
    # Rich puts a stream of its own in place, which prints warnings above the bar.
    with progress, redirect_stderr(guarded(sys.stderr)):

        def show(step: str, done: int, total: int) -> None:
            text, whole = printable(step), total if total > 1 else None
            for task in progress.tasks:
                # Adding a task draws the line at once, which is too slow for each of many small steps.
                if (task.description, task.total) == (text, whole) and done >= task.completed:
                    progress.update(task.id, completed=done)
                    return
                progress.remove_task(task.id)
            progress.add_task(text, completed=done, total=whole)

        yield show
